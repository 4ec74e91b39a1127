"""The help: this page's keys, and a glossary."""

from coxtui.document.text import Tone
from coxtui.render.blocks import Block, beside, gap, heading, paragraph, stack
from coxtui.screen import keymap
from coxtui.screen.navigation import page_of
from coxtui.session.commands import KEY_NAMES, Command, Control
from coxtui.session.state import State

GLOSSARY = {
    "Aalen–Johansen": "Estimates the probability of the event by each time, where another ending can rule it out.",
    "Baseline hazard": (
        "h₀(t), the hazard when every x is 0. It cancels from every chance, "
        "so its shape is left free: the model is semi-parametric."
    ),
    "β (beta)": "The log of the hazard ratio. At 0, x makes no difference; above 0, a higher x means a higher hazard.",
    "Calibration": "Whether predicted probabilities match what then happens.",
    "Censored": (
        "Last seen without the event. The outcome is unknown. "
        "The case counts in every sum up to and including its last time."
    ),
    "Chance": (
        "Given that one case had the event just now, the probability "
        "that it was this one: its weight over the risk set's sum."
    ),
    "Competing event": "An ending that rules the event out, such as death before a relapse. It is not censoring.",
    "Concordance": "The share of comparable pairs that the model puts in the right order. A coin gets 0.5.",
    "Covariate": (
        "x: something known about a case, such as its group or age. "
        "A text column has a term for each level but the reference."
    ),
    "Event": "The thing being timed. It need not be bad, and it need not happen to every case.",
    "Grid": "The β values at which the likelihood is worked out to draw the curve.",
    "Hazard": (
        "The rate of the event at one instant, among cases that have not had it yet. It is a rate, not a probability."
    ),
    "Hazard ratio (HR)": (
        "exp(β): one hazard over another, at the same time since time zero, with other covariates held fixed."
    ),
    "Horizon": "The time by which a probability is counted.",
    "Interval (95%)": (
        "The values of β, or of the HR, that fit the data tolerably. "
        "The method catches the true value in about 95% of ledgers."
    ),
    "Kaplan–Meier": "Estimates the share without the event at each time, from the risk sets and with no model.",
    "Landmark": "A time at which cases still at risk are grouped by what is known then, and followed from there.",
    "Likelihood": (
        "The product of every event's chance; strictly, the partial likelihood. "
        "Its log is their logs added up. Nearer 0 is better."
    ),
    "Log-rank test": "Asks whether groups have the same rate of the event at every time.",
    "p": (
        "How often a result at least this extreme would arise if there were no true difference. "
        "It is not the probability that there is none."
    ),
    "Proportional hazards": "The assumption that the hazard ratio is the same at all times.",
    "Restricted mean": "The average time until the event, or a competing one, counting no further than the horizon.",
    "Risk set": (
        "The cases that could have the event at a time: entered before it, and neither ended nor censored before it."
    ),
    "Robust": "Of a standard error or test: it allows for related rows, such as one case's several events.",
    "Separation": (
        "Every event tops its risk set in some covariate, "
        "so the likelihood rises for ever and β has no finite estimate."
    ),
    "Standard error": (
        "How much the estimate of β would vary from ledger to ledger. A sharper peak gives a smaller one."
    ),
    "Strata": "Groups that each have their own baseline and their own risk sets, but share β.",
    "Ties": "Events at the same time. Efron's method shrinks the sum from draw to draw; Breslow's keeps it whole.",
    "Time zero": "When each case's clock starts. Covariates must be known by then, or be modelled as changing.",
    "Weight": "exp(β·x): a case's lottery tickets at each event time.",
}

_SHOWN_AS = {name: label for label, name in KEY_NAMES.items()}


def key_label(command: Command) -> str:
    return " ".join(_SHOWN_AS.get(key, key if len(key) == 1 else key.title()) for key in command.keys[:2])


def _control_label(control: Control) -> str:
    """Two opposites are named by one key each."""
    if len(control.commands) == 1:
        return key_label(control.commands[0])
    return " ".join(key_label(command).split()[0] for command in control.commands)


def _entries(entries: list[tuple[str, str]], indent: int, width: int) -> Block:
    return stack(
        *(
            beside(paragraph(name, indent, Tone.KEY), indent, paragraph(text, width - indent - 1), 1)
            for name, text in entries
        )
    )


def keys_help(state: State, width: int) -> Block:
    entries = [(_control_label(control), control.title) for control in keymap.active(page_of(state), state.locked)]
    half, column = (len(entries) + 1) // 2, width // 2 - 1
    if width < 70:
        listing = _entries(entries, 10, width)
    else:
        listing = beside(_entries(entries[:half], 9, column), column, _entries(entries[half:], 9, column))
    idea = (
        "A Cox model is a series of small lotteries. "
        "At each event time, every case still at risk holds exp(β·x) tickets. "
        "The likelihood multiplies the chances of the actual winners, "
        "and the best β makes it largest. New to this? Close the help and press L."
    )
    return stack(paragraph(idea, width), gap(), heading(width, "Keys on this page"), listing)


def glossary(width: int) -> Block:
    return stack(heading(width, "Glossary"), _entries(list(GLOSSARY.items()), 20 if width > 60 else 12, width))
