"""Writing an album's sidecars, and taking that back."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from tagripple_core.errors import TagrippleError, reason
from tagripple_core.library.exports import Entry
from tagripple_core.progress import Watcher
from tagripple_core.records import ExportReport, Problem, SidecarChange
from tagripple_core.workflows.exporting.plan import Plan, Write, plan_shot
from tagripple_core.workflows.placing import corners_to_export, placed_boxes
from tagripple_core.workflows.snapshot import Snapshot
from tagripple_core.workflows.workspace import Workspace
from tagripple_core.xmp import files
from tagripple_core.xmp.targets import Target

Item = TypeVar("Item")
Result = TypeVar("Result")

_BATCH = 400
_WRITERS = 16  # They mostly wait for the disk, which can serve several flushes at once.


class Export:
    def __init__(self, space: Workspace, target: Target, caution: float, watcher: Watcher) -> None:
        self._now = Snapshot(space, space.scanner.scan(watcher))
        self._shots = self._now.listing.shots
        self._boxes = placed_boxes(space, self._shots)
        self._space, self._target, self._caution, self._watcher = space, target, caution, watcher

    def preview(self) -> ExportReport:
        batches = _batches(range(len(self._shots)), "Comparing sidecars", self._watcher)
        return self._report([self._plan(at) for batch in batches for at in batch])

    def write(self) -> ExportReport:
        exports = self._space.library.exports
        files.remove_staged({shot.files[0].file.folder for shot in self._shots})
        export_id = exports.begin(self._space.id)
        plans: list[Plan] = []
        try:
            for batch in _batches(range(len(self._shots)), "Writing sidecars", self._watcher):
                plans += self._write_batch(batch, export_id)
        finally:
            self._space.scanner.sidecars_changed()
        exports.prune(self._space.id)
        return self._report(plans)

    def _write_batch(self, batch: Sequence[int], export_id: int) -> list[Plan]:
        """A batch is in the journal before it is on disk, so even half an export can be undone."""
        library, verdicts = self._space.library, self._now.verdicts
        plans = list(map(self._plan, batch))
        writes = [write for plan in plans for write in plan.writes]
        library.exports.record(export_id, [(w.change.file, w.before, w.after) for w in writes])
        results = _on_disk(_carry_out, plans) if writes else plans
        library.exports.forget(export_id, [p.file for plan in results for p in plan.failed])
        done = (at for at, plan in zip(batch, results, strict=True) if not plan.failed)
        library.decisions.mark_exported(
            (self._shots[at].ids, verdicts[at]) for at in done if at in verdicts
        )
        return results

    def _plan(self, at: int) -> Plan:
        boxes = corners_to_export(self._boxes.get(at, {}), self._caution)
        return plan_shot(
            self._shots[at], self._target, partial(self._now.tags_of, at, self._caution), boxes
        )

    def _report(self, plans: list[Plan]) -> ExportReport:
        changes = tuple(write.change for plan in plans for write in plan.writes)
        notes = [self._target.how_to_load]
        with_comma = (name for change in changes for name in change.added if "," in name)
        if self._target.may_be_darktable and (example := next(with_comma, None)):
            notes.append(f"darktable cuts a tag at its comma, as in {example!r}.")
        return ExportReport(
            changes,
            unchanged=sum(plan.unchanged for plan in plans),
            failed=tuple(problem for plan in plans for problem in plan.failed),
            notes=tuple(notes),
        )


def undo_export(space: Workspace, watcher: Watcher, *, dry_run: bool) -> ExportReport:
    """Restore the sidecars of the latest export, but for those that were edited since."""
    space.scanner.listing(watcher)  # Finds the exports of an album that has moved.
    exports = space.library.exports
    if (export_id := exports.latest(space.id)) is None:
        raise TagrippleError("There is no export to undo.")
    entries = exports.entries(export_id)
    restored, failed, finished = [], [], []

    def restore(entry: Entry) -> None:
        try:
            current = files.read(path := f"{space.folder}/{entry.name}")
            if entry.was_written_as(current):
                if not dry_run:
                    files.replace(files.writable(path), current, entry.before)
                restored.append(entry.name)
            elif current != entry.before:
                failed.append((entry.name, "Changed since the export, so left as it is"))
            finished.append(entry.name)
        except (OSError, TagrippleError) as error:
            failed.append((entry.name, reason(error)))

    try:
        for batch in _batches(entries, "Restoring sidecars", watcher):
            _on_disk(restore, batch)
    finally:
        space.scanner.sidecars_changed()
    if not dry_run:
        exports.forget(export_id, finished)
    return ExportReport(
        tuple(SidecarChange(name, False, added=(), removed=()) for name in sorted(restored)),
        unchanged=len(entries) - len(restored) - len(failed),
        failed=tuple(Problem(*pair) for pair in sorted(failed)),
    )


def _batches(items: Sequence[Item], stage: str, watcher: Watcher) -> Iterator[Sequence[Item]]:
    for start in range(0, len(items), _BATCH):
        watcher.report(stage, start, len(items))
        yield items[start : start + _BATCH]


def _on_disk(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Each writer gets a whole share, as handing out single items costs as much as the work."""
    size = len(items) // _WRITERS + 1
    shares = (items[start : start + size] for start in range(0, len(items), size))
    with ThreadPoolExecutor(_WRITERS, "tagripple-export") as pool:
        return [one for part in pool.map(lambda own: list(map(work, own)), shares) for one in part]


def _carry_out(plan: Plan) -> Plan:
    """What came of a plan."""
    written: list[Write] = []
    failed = list(plan.failed)
    for write in plan.writes:
        try:
            files.replace(write.path, write.before, write.after)
            written.append(write)
        except (OSError, TagrippleError) as error:
            failed.append(Problem(write.change.file, reason(error)))
    return Plan(written, plan.unchanged, failed)
