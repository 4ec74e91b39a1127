"""Small invented ledgers of each shape, as a file's text."""

from tests.support import DATA


def table(header, *rows):
    return "\n".join([header, *(row if isinstance(row, str) else ",".join(map(str, row)) for row in rows)]) + "\n"


def lines(header, rows):
    """Rows with spaces between them."""
    return table(header, *rows.split())


def clusters(count):
    rows = [(f"g{n % count}", n + 1, int(n % 5 > 0), int(n % 3 == 0)) for n in range(2 * max(count, 6))]
    return table("team,time,event,x", *rows)


def late_start(at_risk, to_enter):
    """In group 1, the first event has that many at risk and that many yet to enter. Group 0 starts in full."""
    early = [(0, 2 + 5 * n, int(n == 0), 1) for n in range(at_risk)]
    late = [(3, 9 + n, n % 2, 1) for n in range(to_enter)]
    return table("entry,time,event,x", *early, *late, *((0, 5 + n, n % 2, 0) for n in range(8)))


RISING = lines("time,event,x", "1,1,4 2,1,3 3,1,2 4,0,1")
FALLING = lines("time,event,x", "1,1,1 2,1,2 3,1,3 4,0,4")
CONSTANT = lines("time,event,x", "1,1,5 2,1,5 3,0,5")
NO_CENSORING = lines("time,event,x", "1,1,1 2,1,0 3,1,1 4,1,0")
THREE_ENDINGS = lines(
    "id,time,state,x", "A,1,won,1 B,2,lost,0 C,3,won,0 D,4,open,1 E,5,lost,1 F,6,won,1 G,7,lost,0 H,8,won,0 I,9,open,1"
)
WON = {"event": "state", "event_value": "won"}
LOST = WON | {"competing": "lost"}
REPEATS = lines(
    "id,start,stop,event,x", "A,0,2,1,1 A,2,5,1,1 A,5,8,0,1 B,0,3,1,0 B,3,6,0,0 C,0,7,0,1 D,0,4,1,0 E,0,9,0,0"
)
CHANGES = lines(
    "id,start,stop,event,x,z", "A,0,2,0,0,1 A,2,5,1,1,1 B,0,3,1,0,0 C,0,7,1,1,0 D,0,4,1,1,1 E,0,9,0,0,1 F,0,6,1,0,0"
)

SHORT_STRATUM = (DATA / "short-stratum.csv", {"covariates": "x", "strata": "site"})
SITES = (DATA / "strata.csv", {"covariates": "x", "strata": "site"})
RATS = (DATA / "rats.csv", {"event": "tumour", "covariates": "drug", "cluster": "litter"})
