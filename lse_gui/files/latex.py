"""The equations and the working as LaTeX."""

from lse_gui.errors import InputError
from lse_gui.estimation.estimates import PolynomialFit
from lse_gui.model.analysis import Analysis
from lse_gui.model.equations import equation
from lse_gui.model.formula import latex
from lse_gui.model.working import working


def equations_latex(analysis: Analysis) -> str:
    lines = [
        analysis.say(f"{analysis.symbol(key)} &= {equation(analysis, fit).latex()}").replace("|", r" \mid ")
        for key, fit in analysis.fits.items()
        if isinstance(fit, PolynomialFit)
    ]
    if not lines:
        raise InputError("No fit with an equation is switched on.")
    return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"


def working_latex(analysis: Analysis) -> str:
    blocks = [
        f"\\paragraph{{{section.title}}}\n"
        + "\n".join(f"\\[ {latex(line, analysis.say)} \\]" for line in section.lines)
        for section in working(analysis)
    ]
    return "\n\n".join(blocks)
