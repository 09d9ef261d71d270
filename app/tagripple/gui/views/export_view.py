"""Choosing how to export, seeing what will change, and doing or undoing it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QButtonGroup, QComboBox, QRadioButton

from tagripple.gui import dialogs
from tagripple.gui.actions import Command, Handlers
from tagripple.gui.preferences import Preferences
from tagripple.gui.session import Session
from tagripple.gui.text import counted, tr
from tagripple.gui.views.change_table import ChangeTable
from tagripple.gui.views.view import View
from tagripple.gui.widgets.building import (
    STRETCH,
    Label,
    button,
    column,
    frame,
    named,
    row,
    scrolling,
    with_side_panel,
)
from tagripple_core import TARGETS, Album, ExportReport, Watcher

_CAUTIONS = {
    "balanced": (tr("All guesses"), tr("The most complete tags, with some wrong ones.")),
    "cautious": (tr("Only sure guesses"), tr("Fewer tags, and most of them right.")),
    "confirmed": (tr("No guesses"), tr("Only the tags that you gave or accepted.")),
}


class ExportView(View):
    def __init__(self, session: Session, preferences: Preferences) -> None:
        super().__init__(session, preferences)
        self._can_write = False
        self._showing_result = False
        self.target = named(QComboBox(), tr("Export for"))
        for name, target in TARGETS.items():
            self.target.addItem(tr(target.title), name)
        self.target.setCurrentIndex(max(self.target.findData(preferences.export_target), 0))
        self.target.currentIndexChanged.connect(self._choose)
        self._how = Label(role="muted", wrap=True)
        self._copies = button(
            tr("Make tagged copies of the JPEGs…"), self._choose_folder_for_copies
        )
        self.cautions = {name: QRadioButton(title) for name, (title, _) in _CAUTIONS.items()}
        self.cautions.get(preferences.caution, self.cautions["balanced"]).setChecked(True)
        group, choices = QButtonGroup(self), column(spacing=2)
        for name, radio in self.cautions.items():
            group.addButton(radio)
            choices.addLayout(
                column(
                    radio,
                    row(24, Label(_CAUTIONS[name][1], "muted", wrap=True), spacing=0),
                    6,
                    spacing=0,
                )
            )
        group.buttonToggled.connect(lambda _, checked: self._choose() if checked else None)
        self.write = button(
            tr("Write sidecars"),
            partial(self.requested.emit, Command.EXPORT),
            "primary",
            Command.EXPORT,
        )
        self.undo = button(
            tr("Undo the last export"), partial(self.requested.emit, Command.UNDO_EXPORT)
        )
        promise = Label(
            tr("Tags go into XMP sidecar files. Your photos are not changed."), "muted", wrap=True
        )
        side = column(
            Label(tr("EXPORT FOR"), "heading"),
            self.target,
            self._how,
            self._copies,
            10,
            Label(tr("GUESSES"), "heading"),
            choices,
            STRETCH,
            promise,
            self.write,
            self.undo,
            margin=16,
        )
        self.title, self._details = Label(role="title"), Label(role="muted", wrap=True)
        self.table = ChangeTable()
        main = frame(column(self.title, self._details, 4, self.table, margin=16))
        panel = frame(column(scrolling(side)), "panel")
        self.setLayout(column(with_side_panel("export", main, panel, 340, left=True)))
        self.setFocusProxy(self.target)
        session.edited.connect(self._forget_result)
        session.task_ended.connect(self._show_buttons)

    def handlers(self) -> Handlers:
        handlers = {}
        if not self.session.tasks and self.session.overview.status:
            if self._can_write:
                handlers[Command.EXPORT] = self._export
            if self.session.overview.history.can_undo_export:
                handlers[Command.UNDO_EXPORT] = self._undo
        return handlers

    def show_overview(self) -> None:
        if not self._showing_result:
            self._choose()
        self._show_buttons()

    def hideEvent(self, _: QHideEvent) -> None:
        self._forget_result()

    def _forget_result(self) -> None:
        self._showing_result = False

    @property
    def _choices(self) -> tuple[str, str]:
        return self.target.currentData(), next(
            n for n, radio in self.cautions.items() if radio.isChecked()
        )

    def _choose(self) -> None:
        app, caution = self._choices
        self.preferences.export_target, self.preferences.caution = app, caution
        self._how.setText(tr(TARGETS[app].how_to_load))
        self._copies.setVisible(app == "lightroom")
        self._can_write = self._showing_result = False
        status = self.session.overview.status
        if status is None or status.pending:
            self.title.setText(tr("Tags can be exported once the album is indexed"))
        else:
            self.title.setText(tr("Comparing with the sidecars…"))
            self.session.run(
                lambda album, watcher: album.export(app, caution, dry_run=True, watcher=watcher),
                self._show_preview,
                changes=False,
                key="preview",
            )
        self._show_buttons()

    def _show_preview(self, report: ExportReport) -> None:
        self._can_write = report.written > 0
        title = counted("{} sidecar will change", "{} sidecars will change", report.written)
        self._show(title if report.written else tr("There is nothing new to export"), report)

    def _export(self) -> None:
        app, caution = self._choices
        done = partial(self._show_result, ("{} sidecar written", "{} sidecars written"))
        self._start(lambda album, watcher: album.export(app, caution, watcher=watcher), done)

    def _undo(self) -> None:
        done = partial(
            self._show_result, ("{} sidecar restored", "{} sidecars restored"), again=True
        )
        self._start(lambda album, watcher: album.undo_export(watcher=watcher), done)

    def _choose_folder_for_copies(self) -> None:
        dialogs.choose_folder(self, tr("Choose a folder for the copies"), self.export_copies)

    def export_copies(self, folder: Path) -> None:
        _, caution = self._choices
        done = partial(self._show_result, ("{} photo copied", "{} photos copied"), again=True)
        self._start(
            lambda album, watcher: album.export_copies(folder, caution, watcher=watcher), done
        )

    def _start(
        self, task: Callable[[Album, Watcher], ExportReport], then: Callable[[ExportReport], object]
    ) -> None:
        stopped = tr("Stopped. The files that were done by then stay as they are now.")
        self.session.run(task, then, partial(self.session.told.emit, stopped))
        self._show_buttons()

    def _show_result(
        self, wording: tuple[str, str], report: ExportReport, *, again: bool = False
    ) -> None:
        """With `again`, there is still something to export."""
        self._can_write, self._showing_result = again or bool(report.failed), self.isVisible()
        self._show(title := counted(*wording, report.written), report)
        if not self.isVisible():
            self.session.told.emit(title)

    def _show(self, title: str, report: ExportReport) -> None:
        details = []
        if report.failed:
            details.append(
                counted("{} file is left alone.", "{} files are left alone.", len(report.failed))
            )
        if report.unchanged:
            details.append(counted("{} needs no change.", "{} need no change.", report.unchanged))
        details += (note for note in report.notes if note != TARGETS[self._choices[0]].how_to_load)
        self.title.setText(title)
        self._details.setText(" ".join(details))
        self._details.setVisible(bool(self._details.text()))
        self.table.show_report(report)
        self._show_buttons()

    def _show_buttons(self) -> None:
        handlers = self.handlers()
        self.write.setEnabled(Command.EXPORT in handlers)
        self.undo.setEnabled(Command.UNDO_EXPORT in handlers)
        self.handlers_changed.emit()
