"""A slider for each plain-number line of the model."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from lse_gui.errors import InputError
from lse_gui.laws import with_parameter
from lse_gui.model.modelling import Dial, changed_model, dials, model_of
from lse_gui.model.numbers import number
from lse_gui.views.session import Session
from lse_gui.views.widgets import Slider, label

_MOST = 24


class Dials(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._grid = session, QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setColumnStretch(1, 1)
        self.sliders: list[Slider] = []
        self._names: list[QLabel] = []
        self._dials: list[Dial] = []
        # The text as the sliders last left it. While it is that, their ends stay where they are.
        self._text: str | None = None

    @property
    def count(self) -> int:
        return len(self._dials)

    def show_model(self, text: str) -> None:
        if text != self._text and not self._session.history.in_gesture:
            self._text, self._dials = text, dials(text)[:_MOST]
        while len(self.sliders) < len(self._dials):
            self._add_slider()
        values = {parameter.name: parameter.value for parameter in model_of(text).parameters}
        for i, (name, slider) in enumerate(zip(self._names, self.sliders, strict=True)):
            for widget in (name, slider):
                widget.setVisible(i < len(self._dials))
            if i < len(self._dials) and (dial := self._dials[i]).name in values:
                name.setText(f"{dial.name} = {number(values[dial.name], 6)}")
                name.setFixedWidth(round(self._session.theme.measure(f"{dial.name} = −00.000")[0]))
                slider.setAccessibleName(dial.name)
                if not slider.isSliderDown():
                    slider.show_value(
                        *(round(at / dial.step) for at in (values[dial.name], dial.low, dial.high))
                    )

    def _add_slider(self) -> None:
        index = len(self.sliders)
        slider = Slider("", partial(self._moved, index))
        slider.sliderReleased.connect(self._finish)
        self.sliders.append(slider)
        self._names.append(label())
        self._grid.addWidget(self._names[index], index, 0)
        self._grid.addWidget(slider, index, 1)

    def _moved(self, index: int, position: int) -> None:
        if index >= len(self._dials):
            # Another model has arrived while the slider was held.
            return
        session, dial = self._session, self._dials[index]
        before = session.history.before_gesture or session.document
        try:
            text = with_parameter(before.model or "", dial.name, float(f"{position * dial.step:.12g}"))
            document = changed_model(before, text)
        except InputError as error:
            session.said.emit(str(error))
            return
        self._text = text
        if self.sliders[index].isSliderDown():
            session.preview(document)
        else:
            session.commit(document, f"Set {dial.name}", run=(self, index))

    def _finish(self) -> None:
        if self._session.history.in_gesture:
            self._session.commit(self._session.document, "Move a slider")
