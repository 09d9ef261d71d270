"""Writing an album's sidecars, and taking that back."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from tagripple_core.errors import TagrippleError, reason
from tagripple_core.progress import Watcher
from tagripple_core.records import ExportReport, Problem, SidecarChange
from tagripple_core.workflows.export_plan import Plan, Write, plan_shot
from tagripple_core.workflows.marking import corners_to_export, placed_boxes
from tagripple_core.workflows.snapshot import Snapshot
from tagripple_core.workflows.workspace import Workspace
from tagripple_core.xmp import files
from tagripple_core.xmp.targets import Target

_PHOTOS_PER_BATCH = 200
_WRITERS = 8  # They mostly wait for the disk, which can serve several flushes at once.


class Export:
    def __init__(self, space: Workspace, target: Target, caution: float, watcher: Watcher) -> None:
        self._now = Snapshot(space, space.scan(watcher))
        self._shots = self._now.listing.shots
        self._boxes = placed_boxes(space, self._shots)
        self._space, self._target, self._caution, self._watcher = space, target, caution, watcher

    def preview(self) -> ExportReport:
        batches = self._batches("Comparing sidecars")
        return self._report([plan for batch in batches for plan in batch.values()])

    def write(self) -> ExportReport:
        exports = self._space.library.exports
        files.remove_staged({shot.path.parent for shot in self._shots})
        export_id = exports.begin(self._space.id)
        plans: list[Plan] = []
        try:
            with ThreadPoolExecutor(_WRITERS, "tagripple-export") as pool:
                for batch in self._batches("Writing sidecars"):
                    plans += self._write_batch(batch, export_id, pool)
        finally:
            self._space.sidecars_changed()
        exports.prune(self._space.id)
        return self._report(plans)

    def _write_batch(
        self, batch: dict[int, Plan], export_id: int, pool: ThreadPoolExecutor
    ) -> list[Plan]:
        """A batch is in the journal before it is on disk, so even half an export can be undone."""
        library, verdicts = self._space.library, self._now.verdicts
        writes = [write for plan in batch.values() for write in plan.writes]
        library.exports.record(export_id, [(w.change.file, w.before, w.after) for w in writes])
        results = dict(zip(batch, pool.map(_carry_out, batch.values()), strict=True))
        failed = [problem.file for plan in results.values() for problem in plan.failed]
        library.exports.forget(export_id, failed)
        done = [at for at, plan in results.items() if at in verdicts and not plan.failed]
        library.decisions.mark_exported((self._shots[at].ids, verdicts[at]) for at in done)
        return list(results.values())

    def _batches(self, stage: str) -> Iterator[dict[int, Plan]]:
        positions = range(len(self._shots))
        for start in positions[::_PHOTOS_PER_BATCH]:
            self._watcher.report(stage, start, len(positions))
            yield {at: self._plan(at) for at in positions[start : start + _PHOTOS_PER_BATCH]}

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
    space.listing(watcher)  # Finds the exports of an album that has moved.
    folder, library = space.folder, space.library
    if (export_id := library.exports.latest(space.id)) is None:
        raise TagrippleError("There is no export to undo.")
    entries = library.exports.entries(export_id)
    restored, failed, finished = [], [], []
    for done, entry in enumerate(entries):
        watcher.report("Restoring sidecars", done, len(entries))
        try:
            current = files.read(folder / entry.name)
            if entry.was_written_as(current):
                if not dry_run:
                    files.replace(folder / entry.name, current, entry.before)
                restored.append(SidecarChange(entry.name, created=False, added=(), removed=()))
            elif current != entry.before:
                failed.append(Problem(entry.name, "Changed since the export, so left as it is"))
            finished.append(entry.name)
        except (OSError, TagrippleError) as error:
            failed.append(Problem(entry.name, reason(error)))
    if not dry_run:
        library.exports.forget(export_id, finished)
        space.sidecars_changed()
    return ExportReport(tuple(restored), len(entries) - len(restored) - len(failed), tuple(failed))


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
