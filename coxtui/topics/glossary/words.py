"""The glossary. A meaning uses only words that come before it."""

from collections.abc import Callable
from typing import NamedTuple

from coxtui.session.state import State
from coxtui.topics.glossary import examples


class Word(NamedTuple):
    name: str
    pattern: str  # the ways in which a page writes it
    meaning: str
    example: Callable[[State], str] | None = None


WORDS = [
    Word(
        "Ledger", "ledgers?", "The file: a row for each case, such as a patient or a support request.", examples.ledger
    ),
    Word(
        "Event",
        "events?",
        "The thing being timed. It need not be bad, and it need not happen to every case.",
        examples.event,
    ),
    Word(
        "Time zero",
        "time zero",
        "When a case's clock starts. Every time is counted from the case's own.",
        examples.time_zero,
    ),
    Word(
        "Censored",
        "censor(ed|ing)",
        "Last seen without the event. Its outcome is unknown, which is not the same as no event. "
        "It counts up to and including its last time.",
        examples.censored,
    ),
    Word(
        "Risk set",
        "risk sets?|at risk",
        "The cases that could have the event at a time: those being followed just before it, "
        "and not yet ended or censored.",
        examples.risk_set,
    ),
    Word(
        "Hazard",
        "hazards?|rates?",
        "The rate at which the event is happening at one instant, among the cases then at risk: "
        "events for each case and unit of time. It is not a probability.",
        examples.hazard,
    ),
    Word(
        "Hazard ratio (HR)",
        "hazard ratios?|HR",
        "One hazard divided by another, equally long after time zero. At 1 the rates are the same, "
        "at 2 one is double, and at 0.5 it is half.",
        examples.hazard_ratio,
    ),
    Word(
        "Covariate (x)",
        "covariates?|terms?|x",
        "Something known about a case, such as its group or age, as a number x. A text column becomes a "
        "0-or-1 term for each level but one, with which the others are compared.",
        examples.covariate,
    ),
    Word(
        "exp and log",
        "exp|logs?",
        "exp(n) is 2.718 to the power n, and log undoes it. exp(0) is 1, and exp is never negative. "
        "Adding logs is the same as multiplying.",
        examples.exp_and_log,
    ),
    Word(
        "β (beta)",
        "β|beta",
        "The log of the hazard ratio for one more unit of x. At 0, x makes no difference. Above 0, "
        "a higher x goes with a higher hazard.",
        examples.beta,
    ),
    Word(
        "Weight",
        "weights?|tickets",
        "exp(β·x): a case's hazard, as a multiple of that of a case in its risk set whose x is 0. With several terms, "
        "their β·x are added first.",
        examples.weight,
    ),
    Word(
        "Chance",
        "chances?|draws?",
        "Each event is like a draw from its risk set. A case's chance of being the one drawn is its weight, "
        "divided by the sum of their weights.",
        examples.chance,
    ),
    Word(
        "Ties",
        "ties?|tied|Efron|Breslow",
        "Events at the same time, whose order is unknown. Efron's method shrinks the sum from draw to draw, "
        "and Breslow's keeps it whole.",
        examples.ties,
    ),
    Word(
        "Likelihood",
        "(log )?likelihood|log lik|running",
        "The chances of all the draws that really happened, multiplied. Higher is a better match. "
        "It is tiny, so its log is used, and for that nearer 0 is better.",
        examples.likelihood,
    ),
    Word(
        "Fit",
        "fit(s|ted)?|refit(s|ted)?|peak|maximum|estimates?",
        "The β with the highest likelihood: the peak of the curve, and the estimate that is reported.",
        examples.fit,
    ),
    Word(
        "Cox model",
        "Cox( model| regression)?|model",
        "It supposes that a covariate multiplies the hazard by the same amount at all times, "
        "and fits that amount from the order of the events.",
    ),
    Word("Grid", "grid", "The values of β at which the likelihood is worked out to make its curve.", examples.grid),
    Word(
        "Slope",
        "slope|gap",
        "How fast the log likelihood rises with β. Each event adds its own x, "
        "less the mean x that the chances would give. At the peak it is 0.",
    ),
    Word(
        "Newton's method",
        "Newton('s method)?|iterations?|parabola|converged",
        "A quick way to the peak: match a parabola, a simple arch, to the curve where you stand, "
        "jump to its top, and repeat until that moves you no more.",
        examples.newton,
    ),
    Word(
        "Standard error",
        "standard errors?|information|variances?",
        "About how far the fitted β would stray from the true one, from one such ledger to another. "
        "Its square is the variance. A sharper peak holds more information, and gives a smaller one.",
        examples.standard_error,
    ),
    Word(
        "Interval (95%)",
        "intervals?|95%",
        "The values that match the data tolerably. Worked out this way on many ledgers, "
        "about 95% of intervals would hold the true value.",
        examples.interval,
    ),
    Word("Band", "(95% )?bands?", "An interval at each point of a curve, drawn as an outline around it."),
    Word(
        "Profile",
        "profile",
        "An interval that keeps every β whose log likelihood is within 1.92 of the peak. "
        "The true β is that near in about 95% of ledgers.",
    ),
    Word(
        "Wald",
        "Wald('s)?",
        "An interval of 1.96 standard errors each side of the fitted β. It takes the curve for a parabola, "
        "which is rough when events are few.",
    ),
    Word(
        "p",
        "p(?= [=<])|p-values?|tests?|χ²|df",
        "If there were truly no difference, how often a ledger would show one at least this clear. "
        "It is not the probability that there is none. It comes from a measure of the distance, χ², "
        "and the number of things compared, df. A small one is written like 3e−4, for 0.0003.",
        examples.p,
    ),
    Word(
        "Power",
        "(?<!to the )power",
        "The share of studies that would find a difference that is really there. It grows with the events.",
    ),
    Word(
        "Kaplan–Meier",
        "Kaplan.Meier",
        "The share without the event at each time, with no model: "
        "the shares of the risk set that got past each event time, multiplied.",
        examples.kaplan_meier,
    ),
    Word(
        "Median",
        "medians?",
        "The time by which half have had the event, read from the curve. It may not be reached.",
        examples.median,
    ),
    Word(
        "Log-rank test",
        "log-rank( test)?",
        "Asks whether groups have the same hazard at every time, from the events that each had beyond its share.",
        examples.log_rank,
    ),
    Word("Horizon", "horizon", "The time by which a probability is counted.", examples.horizon),
    Word(
        "Competing event",
        "competing( events?)?",
        "An ending that rules the event out, such as death before a relapse. It is not censoring, "
        "as the outcome is known.",
        examples.competing,
    ),
    Word(
        "Cause-specific",
        "cause-specific",
        "Of one ending's rate, among cases that have had no ending yet. "
        "It does not say how many will have that ending, as another may come first.",
    ),
    Word(
        "Aalen–Johansen",
        "Aalen.Johansen",
        "The probability of the event by each time, where a competing event can rule it out.",
    ),
    Word(
        "Mean time",
        "(restricted )?mean (time|days|weeks|months|hours|minutes|years)",
        "The average time until the event or a competing one, counting no further than the horizon. "
        "Also called the restricted mean.",
        examples.mean,
    ),
    Word(
        "Baseline hazard",
        "baselines?( hazard)?|h₀",
        "h₀(t), the hazard when every x is 0. It cancels from every chance, so its shape is left free, "
        "but probabilities need it.",
    ),
    Word(
        "Proportional hazards",
        "proportional( hazards)?|Schoenfeld",
        "The assumption that the hazard ratio is the same at all times. Each event's own vote for β, "
        "named after Schoenfeld, can show a drift.",
    ),
    Word(
        "Strata",
        "strat(a|um)",
        "Groups that each have their own baseline hazard and risk sets, but share β.",
        examples.strata,
    ),
    Word(
        "Robust",
        "robust|clusters?",
        "Of a standard error, interval or test: it allows for a cluster of related rows, "
        "such as one case's several events.",
    ),
    Word(
        "Adjusted",
        "adjust(ed|ing)?|crude|held fixed|case mix",
        "An adjusted hazard ratio compares cases that are alike in the other covariates. A crude one does not.",
    ),
    Word(
        "Association",
        "association",
        "Two things that go together in the data. That does not show that one causes the other.",
    ),
    Word(
        "Landmark",
        "landmark",
        "A time at which the cases still at risk are grouped by what is known then, and followed from there.",
    ),
    Word(
        "Immortal time",
        "immortal time( bias)?|copied back",
        "The wait before a case got an attribute, through which it had to stay at risk. "
        "Crediting that wait to the attribute lowers its hazard ratio.",
    ),
    Word(
        "Separation",
        "separation",
        "Every event is the highest in its risk set, or every one the lowest, in some mix of the covariates, "
        "so the likelihood rises for ever and β has no finite estimate.",
    ),
    Word(
        "Aliased",
        "aliased",
        "Of a term: it never differs within a risk set, or follows from other terms, so the data cannot give it a β.",
    ),
    Word(
        "Concordance",
        "concordance",
        "Of the pairs of cases whose order is known, "
        "the share in which the one with the higher weight had the event first. A coin gets 0.5.",
    ),
    Word("Calibration", "calibration", "Whether predicted probabilities match what then happens."),
    Word(
        "Interaction",
        "interactions?|products?",
        "One covariate's hazard ratio differs with the value of another. A term such as a:b, their product, allows it.",
    ),
    Word(
        "Spline",
        "splines?",
        "A smooth curve in place of a straight line, so that one unit more of a covariate "
        "need not have the same hazard ratio everywhere.",
    ),
    Word(
        "Residual",
        "(martingale )?residuals?",
        "What was seen, less what the model expected. A pattern in the residuals is something that the model misses.",
    ),
]
