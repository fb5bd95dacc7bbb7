"""Every step of every demo: its numbers, its claims, and its picture on a small projector."""

import itertools
import re

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QAbstractScrollArea, QPlainTextEdit
from pytest import approx

from lse_gui.files.demos import demo_steps, demos
from lse_gui.model.analysis import analyse
from lse_gui.model.lessons import MATHEMATICS, filled
from lse_gui.views.lessons.prose import typeset
from lse_gui.views.widgets import Canvas
from tests.demo_truth import DEGREES, Truth, channel, curve, gaussian, law, read_number, read_terms, truth

STEPS = [(name, number) for name in demos() for number in range(1, len(demo_steps(name)) + 1)]
SENSORS = np.array([[5.0, 4.0], [4.0, 8.0]]), np.array([4.0, 4.0])


def words(step):
    return " ".join((step.headline, step.text, step.prompt, step.reveal))


def scene(name, number):
    return demo_steps(name)[number - 1].scene


def points(name, number):
    return truth(name, number, scene(name, number))


def guess_of(document):
    x, y = np.array(document.experiment.guess.handles).T
    return Polynomial(np.polyfit(x, y, len(x) - 1)[::-1])


def expected(name, number, quote):
    """A number or, for an equation, its coefficients by their letters."""
    document, (owner, _, part) = scene(name, number), quote.partition(".")
    if name == "vector-llse":
        slopes = np.linalg.solve(*SENSORS)
        equation = dict(zip(("X₁", "X₂"), slopes, strict=True))
        return {"llse.equation": equation, "llse.mse": 4 - slopes @ SENSORS[1], "var_y": 4}[quote]
    if owner == "true":
        return {"llse.slope": law(name, number).line()[1]}[part]
    of, at = points(name, number), (document.display.predict_at or [None])[0]
    if owner == "guess":
        guess = guess_of(document)
        gap = guess(of.x) - of.polynomial(guess.degree())(of.x)
        return {"mse": of.mse(guess), "gap": of.mean(gap**2)}[part]
    if owner == "absolute":
        return {"median": np.median(of.y), "slope": of.least_absolute_line().coef[1]}[part]
    if part:
        fit = of.polynomial(document.fits.degree) if owner == "polynomial" else of.fit(owner)
        return {
            "equation": lambda: dict(
                zip(["", "X", "X²"][: DEGREES[owner] + 1], fit.convert().coef, strict=True)
            ),
            "mse": lambda: of.mse(fit),
            "r2": lambda: 1 - of.mse(fit) / of.mse("mean"),
            "slope": lambda: of.line()[1],
            "at": lambda: fit(at),
            "unseen": lambda: law(name, number).mse(fit),
        }[part]()
    typed = {word: float(value) for word, value in re.findall(r"(\w+) = ([\d.]+) ", document.model or "")}
    moments = {"cov": of.cov(of.x, of.y), "var_x": of.cov(of.x, of.x), "var_y": of.cov(of.y, of.y)}
    return {"rows": len(of.x), "at": at, "degree": document.fits.degree, **moments, **typed}[quote]


def test_the_demos_are_in_teaching_order_with_thumbnails():
    assert " ".join(demos()) == (
        "mean height-weight llse-projection noisy-channel parabola uncorrelated regression-converges online "
        "overfitting absolute-error conditional-expectation orthogonality properties symmetry llse-vs-mmse "
        "gaussian vector-llse hilbert-space anscombe"
    )
    for name, demo in demos().items():
        assert len(demo_steps(name)) >= 3 and demo.thumbnail.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("name", "number"), STEPS)
def test_each_quoted_value_is_right(name, number):
    step = demo_steps(name)[number - 1]
    analysis = analyse(step.scene)
    assert step.headline and step.text and step.prompt
    assert not re.search(r"[{}$–]|Figure|Theorem|Lemma", MATHEMATICS.sub("", filled(words(step), analysis)))
    assert all(typeset(latex, "black") for latex in MATHEMATICS.findall(words(step)))
    assert step.reveals <= step.scene.fits.shown and (step.reveal or not step.reveals)
    for quote in re.findall(r"\{([\w.]+)\}", MATHEMATICS.sub("", words(step))):
        printed, right = filled(f"{{{quote}}}", analysis), expected(name, number, quote)
        terms, right = read_terms(printed), right if isinstance(right, dict) else {"": right}
        for letters in terms.keys() | right.keys():
            value, rounding = terms.get(letters, (0, 1e-9))
            assert value == approx(right[letters], abs=rounding), (quote, printed)


@pytest.mark.parametrize(("name", "number", "best"), [("mean", 2, "mean"), ("llse-projection", 4, "llse")])
def test_a_quoted_sum_adds_up_as_printed(name, number, best):
    printed = filled(f"{{guess.mse}} {{{best}.mse}} {{guess.gap}}", analyse(scene(name, number)))
    whole, least, gap = (read_number(text)[0] for text in printed.split())
    assert whole == approx(least + gap, abs=1e-12) and gap > 0


def test_the_line_of_weights_is_too_high_in_the_middle_and_too_low_at_the_ends():
    people = points("height-weight", 4)
    heights = np.array([people.x.min(), 150, people.x.max()])
    assert np.sign(people.fit("llse")(heights) - people.fit("mmse")(heights)).tolist() == [-1, 1, -1]
    assert people.mse("llse") > people.mse("qlse") > people.mse("mmse") > 0


def test_the_channel_shrinks_by_its_signal_to_noise_ratio():
    for alpha, sigma in ((2, 2), (2, 0.6), (2, 8), (5, 1)):
        ratio = alpha**2 / sigma**2
        assert channel(alpha, sigma).line()[1] == approx(ratio / (1 + ratio) / alpha)
        assert channel(2 * alpha, sigma).mse("llse") == approx(channel(alpha, sigma / 2).mse("llse"))
    assert analyse(scene("noisy-channel", 1)).guess.function(np.array([3.0])) == approx(3 / 2)
    assert points("noisy-channel", 3).line()[1] > 0.9 / 2 and points("noisy-channel", 4).mse("llse") > 0.9


def test_the_line_through_a_parabola():
    for alpha, beta in ((1, 3), (-2, 3), (0.5, -1)):
        law = curve(Polynomial([0, alpha, beta]))
        assert law.line() == approx([-beta / 6, alpha + beta]) and law.mse("llse") == approx(beta**2 / 180)
        assert np.count_nonzero(np.diff(np.sign(law.error("llse")))) == 2


def test_the_sign_of_the_covariance():
    rising, falling, level = (points("uncorrelated", number) for number in (1, 2, 3))
    assert rising.line()[1] > 0 > rising.moved(rising.x.argmax(), 1).line()[1]
    assert np.mean((falling.x - falling.x.mean()) * (falling.y - falling.y.mean()) < 0) > 0.5
    assert falling.line()[1] < 0 and level.line()[1] == approx(0) and level.mse("mmse") == 0


def test_more_samples_come_closer():
    for name in ("regression-converges", "online"):
        first, last = (abs(points(name, number).line()[1] - 0.5) for number in (1, 3))
        assert first > 0.4 and last < 0.05
    sizes = [scene("regression-converges", number).experiment.sample_size for number in (2, 3)]
    assert sizes[1] == 100 * sizes[0]
    everything = points("online", 3)
    assert len(everything.x) == scene("online", 3).experiment.sample_size
    assert abs(Truth(everything.x[:4], everything.y[:4]).line()[1] - points("online", 1).line()[1]) > 0.4


def test_only_the_true_error_rises_with_the_degree():
    sample, source = points("overfitting", 1), law("overfitting", 1)
    seen, unseen = (np.array([of.mse(sample.polynomial(k)) for k in range(11)]) for of in (sample, source))
    assert (np.diff(seen) < 0).all() and seen[9] > 1e-6 and seen[10] == approx(0)
    assert unseen.argmin() == scene("overfitting", 2).fits.degree and unseen[10] > 100 * unseen[0]
    assert source.mse("mmse") == approx(1 / 4) and scene("overfitting", 3).fits.degree == len(sample.x) - 1


def test_an_outlier_moves_only_the_squares():
    tidy, wild = points("absolute-error", 1), points("absolute-error", 2)
    brown = wild.least_absolute_line()
    assert tidy.least_absolute_line().coef == approx(tidy.line(), abs=0.1)
    assert wild.moved(8, -50).least_absolute_line().coef == approx(brown.coef)
    assert wild.line()[1] < 0.2 and brown.coef[1] > 0.7 and wild.mse("llse") < wild.mse(brown)


def test_the_polygon_s_curve_bends_at_its_corners_alone():
    mean, x = analyse(scene("conditional-expectation", 2)).require("mmse"), np.arange(0.25, 6, 0.25)
    assert x[1:-1][np.abs(np.diff(mean(x[:, None])[:, 0], 2)) > 0.01].tolist() == [1.5, 3, 4]


def test_each_probe_catches_whom_the_text_says():
    of = points("orthogonality", 1)
    probes = {"X": of.x, "X^2": of.x**2, "sin(2*X)": np.sin(2 * of.x)}
    caught = [
        {key for key in ("llse", "qlse", "mmse") if abs(of.mean(of.error(key) * phi)) > 1e-9}
        for phi in (probes[step.scene.experiment.probe] for step in demo_steps("orthogonality"))
    ]
    assert caught == [set(), {"llse"}, {"llse", "qlse"}]


def test_the_conditional_means_that_the_texts_derive():
    assert np.ptp(points("properties", 1).fit("mmse")([1, 2, 3])) > 1
    for name, number, mean in (
        ("properties", 2, [1.5]),
        ("properties", 3, [1 / 3, 2, 4]),
        ("symmetry", 1, [0, 1 / 3]),
        ("symmetry", 2, [0, 1 / 3]),
        ("symmetry", 3, [0, 1 / 3]),
        ("gaussian", 1, [0, 0.7]),
    ):
        of = points(name, number)
        x = of.x[of.weights > 1e-3]
        assert of.fit("mmse")(x) == approx(Polynomial(mean)(x))
        assert analyse(scene(name, number)).require("mmse")(x[:, None])[:, 0] == approx(
            Polynomial(mean)(x), abs=0.02
        )


def test_the_ladder_of_errors():
    square, bit, ladder = (points("llse-vs-mmse", number) for number in (1, 2, 3))
    assert square.mse("llse") == approx(square.mse("mean"))
    through_the_curve = Truth(bit.x, bit.fit("mmse")(bit.x), bit.weights).line()
    assert analyse(scene("llse-vs-mmse", 2)).require("llse")(np.ones((1, 1))) == approx(
        sum(through_the_curve)
    )
    assert (np.diff([ladder.mse(key) for key in ("mean", "llse", "qlse", "mmse")]) < -1).all()


def test_gaussians():
    for rho in (0.7, -0.3):
        pair = gaussian(1, rho, (1 - rho**2) ** 0.5)
        assert (pair.mse("mean"), pair.line()[1], pair.mse("llse")) == approx((1, rho, 1 - rho**2))
    flipped = points("gaussian", 3)
    assert [flipped.mean(flipped.y**k) for k in (1, 2, 3, 4)] == approx([0, 1, 0, 3], abs=1e-6)


def test_the_two_sensors():
    analysis = analyse(scene("vector-llse", 2))
    assert analysis.moments.covariance[:2, :2].astype(float) == approx(SENSORS[0])
    better, worse = np.linalg.solve(*SENSORS)
    assert worse == approx(better / 4) and SENSORS[0][0, 1] == 4


def test_the_bottom_of_the_bowl_is_the_right_angle():
    of, start = points("hilbert-space", 3), guess_of(scene("hilbert-space", 3))
    for nudge, factor in ((Polynomial([1e-6]), 1), (Polynomial([0, 1e-6]), of.x)):
        derivative = (of.mse(start + nudge) - of.mse(start - nudge)) / 2e-6
        assert derivative == approx(-2 * of.mean(of.error(start) * factor), rel=1e-6)
    assert guess_of(scene("hilbert-space", 4)).coef == approx(of.line())
    assert analyse(scene("hilbert-space", 4)).guess.gap == 0


def test_anscombe_s_four_sets():
    sets = [points("anscombe", number) for number in (1, 2, 3, 4)]
    for of in sets:
        assert [*of.line(), of.mse("mean"), of.mse("llse")] == approx([3, 0.5, 3.75, 1.25], abs=0.01)
    others = sets[2].y < sets[2].y.max()
    assert Truth(sets[2].x[others], sets[2].y[others]).mse("llse") < 1e-4
    assert sets[3].moved(sets[3].x.argmax(), 4).fit("llse")(sets[3].x.max()) == approx(4)


def test_the_whole_lecture_by_clicker_with_nothing_overlapping_or_clipped(open_window):
    app = open_window()
    own, player, faults, seen = app.document, app.window.player, [], []
    app.present()
    player.play_demo("mean")
    app.settle()
    for name, number in STEPS:
        for revealed in (False, True)[: 1 + bool(demo_steps(name)[number - 1].reveal)]:
            seen.append((player.demo, player.index + 1, player.is_revealed))
            assert seen[-1] == (name, number, revealed)
            assert app.analysis.fits.keys() == app.document.fits.shown
            faults += [(*seen[-1], fault) for fault in layout_faults(app.window)]
            app.key("PgDown")
    assert not faults, "\n".join(map(str, faults))
    assert (player.demo, player.index + 1) == STEPS[-1]
    app.key("Esc", "Esc")
    assert app.document is own


def layout_faults(window):
    drawn = [(c, c.drawing) for c in window.findChildren(Canvas)] + [
        (window.scatter, window.scatter.stage.drawing)
    ]
    for widget, drawing in drawn:
        if not widget.isVisible():
            continue
        texts = [(text, box.adjusted(1, 2, -1, -2)) for text, box in drawing.texts if text.strip()]
        for text, box in texts:
            if not QRectF(widget.rect()).contains(box.normalized()):
                yield f"clipped: {text}"
        for (first, one), (second, other) in itertools.combinations(texts, 2):
            if one.intersects(other):
                yield f"overlap: {first} / {second}"
    for area in window.deck.findChildren(QAbstractScrollArea):
        # The working goes on below the fold.
        bars = [area.horizontalScrollBar(), *[area.verticalScrollBar()] * (window.deck.open_tab != "working")]
        if area.isVisible() and any(bar.maximum() for bar in bars):
            yield f"scrolls: {type(area).__name__}"
        if (
            area.isVisible()
            and isinstance(area, QPlainTextEdit)
            and area.document().lineCount() > area.blockCount()
        ):
            yield "the model's text wraps"
