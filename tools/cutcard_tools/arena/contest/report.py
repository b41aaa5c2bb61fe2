"""A contest's result as one page that needs no other file. The live standings are the same page.

The whole class may read it, so its only errors are those that left a bot unranked, and it does not have the seed, from
which a bot that is handed in again could work out its deals.
"""

from collections.abc import Iterator, Sequence

from cutcard_tools.arena.contest import summary
from cutcard_tools.arena.contest.plots import MOST_CURVES, IntervalScale, winnings_plot
from cutcard_tools.arena.contest.runner import Runner
from cutcard_tools.arena.contest.standings import ContestResult, Meeting
from cutcard_tools.arena.contest.tally import PlayedMatch
from cutcard_tools.arena.match.summary import counted, interval, signed
from cutcard_tools.output.page import document, text

POLL_S = 1

_STYLE = """
:root { --won: 11 107 203; --lost: 214 96 0 } thead { color: var(--soft) }
.note { border-left: 3px solid var(--c1); padding-left: .7rem } progress { width: 100%; accent-color: var(--c0) }
.wide { overflow-x: auto } th, td { padding: 0 .5rem; text-align: right; white-space: nowrap }
.name { text-align: left; max-width: 13rem; overflow: hidden; text-overflow: ellipsis } tbody .name { font-weight: 600 }
.ranking { width: 100% } .ranking tbody tr { border-top: 1px solid var(--rule) }
.ranking tbody tr.apart { border-top: 2px solid var(--ink) } .ranking .bar { width: 36%; padding: 0 }
.cross td { text-align: center; min-width: 2.2rem; padding: .3rem .4rem; border: 2px solid var(--paper);
  font-size: .9em }
.cross thead th { vertical-align: bottom; text-align: center }
.cross thead span { writing-mode: vertical-rl; rotate: 180deg; max-height: 7rem; overflow: hidden;
  text-overflow: ellipsis; display: inline-block }
svg.plot { min-width: 620px } .bar text { text-anchor: middle } circle { fill: var(--c0) }
g text { fill: currentColor; font-size: 13px } g line { stroke: currentColor; opacity: .5 }
.interval { stroke: var(--c0); stroke-width: 8; opacity: .35; stroke-linecap: round }
@media (max-width: 640px) { .extra { display: none } th, td { padding: 0 .3rem } .name { max-width: 6rem } }
"""

_SCRIPT = f"""<script>
const timer = setInterval(async () => {{
  try {{
    const page = new DOMParser().parseFromString(await (await fetch(location.pathname)).text(), "text/html");
    for (const id of ["now", "result"]) {{
      const [shown, fresh] = [document.getElementById(id), page.getElementById(id)];
      if (shown.innerHTML !== fresh.innerHTML) shown.replaceWith(fresh);
    }}
    if (!document.querySelector("progress")) clearInterval(timer);
  }} catch {{
    document.querySelector("#now p").textContent = "The contest cannot be reached. Trying again.";
  }}
}}, {POLL_S * 1000});
</script>"""


def report(result: ContestResult, played: Sequence[PlayedMatch], chosen_options: Sequence[str] = ()) -> str:
    options = ", ".join(chosen_options) or "the game’s usual ones"
    facts = f'<h2>Settings</h2><p class="soft">Options: {text(options)}.</p>'
    return page(result, "", result_part(result, played) + facts)


def live_page(result: ContestResult, part: str, runner: Runner) -> str:
    """`part` is the `result_part`, which changes only when a match ends."""
    if result.complete:
        return page(result, "<p>The contest is over.</p>", part)
    done, total = runner.hands
    playing = "; ".join(fixture.title for fixture, _ in runner.running.values())
    waiting = f" Waiting for {', '.join(runner.awaited)} to connect." if runner.awaited else ""
    now = text(f"{f'Playing now: {playing}.' if playing else ''}{waiting}")
    return page(result, f'<progress value="{done}" max="{total}"></progress><p>{now}</p>', part, _SCRIPT)


def page(result: ContestResult, now: str, part: str, script: str = "") -> str:
    head = f'<div id="now"><div class="soft">{summary.what_was_played(result)}</div>{now}</div>\n'
    return document(f"{result.game} contest", _STYLE, f'{head}<div id="result">{part}</div>{script}')


def result_part(result: ContestResult, played: Sequence[PlayedMatch]) -> str:
    parts = [f'<p class="{"soft" if result.memory else "note bad"}">{text(result.conditions)}</p>']
    parts += [*_ranking(result), *(f'<p class="note">{text(note)}</p>' for note in result.notes)]
    if any(each.matches for each in result.standings):
        parts += _cross_table(result)
        first = f" It shows the first {MOST_CURVES}." if len(summary.compared(result)) > MOST_CURVES else ""
        parts += [
            '<h2>Winnings through a match</h2><p class="soft">Averaged over each bot’s matches. A line that bends '
            f'shows a bot that learns, or one that is found out.{first}</p><div class="wide">',
            *winnings_plot(result.standings, played),
            "</div>",
        ]
    return "\n".join(parts)


def _ranking(result: ContestResult) -> Iterator[str]:
    standings, scale = result.standings, IntervalScale(result.standings)
    yield '<h2>Ranking</h2><div class="wide"><table class="ranking"><thead><tr><th></th><th class="name">bot</th>'
    yield f'<th>a hand</th><th class="bar">{scale.axis()}</th><th class="extra">95% interval</th><th>could be</th>'
    yield '<th class="extra">matches</th><th class="extra">forfeits</th></tr></thead><tbody>'
    for at, rank in enumerate(standings):
        apart = ' class="apart"' if at and rank.group != standings[at - 1].group else ""
        yield f"<tr{apart}><td>{rank.place if rank.matches or rank.failing else ''}</td>"
        yield f'<th class="name" title="{text(rank.name)}">{text(rank.name)}</th><td>{summary.per_hand(rank)}</td>'
        yield f'<td class="bar">{scale.plot(rank)}</td><td class="extra">{interval(rank)}</td>'
        yield f'<td>{summary.places(rank)}</td><td class="extra">{rank.matches}</td>'
        yield f'<td class="extra{" bad" if rank.forfeits else ""}">{rank.forfeits:,}</td></tr>'
    yield "</tbody></table></div>"
    if result.matches_played:
        yield '<p class="soft">A dot is the winnings a hand, and its bar their 95% interval.'
        yield f"{summary.how_far_apart(result)}</p>"
    for rank in standings:
        if rank.unranked or rank.failing:
            yield f'<p class="note bad">{text(summary.why_last(rank))}</p>'
        elif rank.benched:
            matches = counted(rank.benched, "match", "matches")
            yield f'<p class="note">{text(rank.name)} was benched in {matches}, and forfeited its turns there.</p>'


def _cross_table(result: ContestResult) -> Iterator[str]:
    names = summary.compared(result)
    most = max(abs(meeting.per_hand) for row in result.cross_table.values() for meeting in row.values()) or 1
    yield f'<h2>Cross table</h2><p class="soft">{summary.cross_table_title(result)}. '
    yield 'A figure is bold if its own 95% interval leaves out zero.</p><div class="wide"><table class="cross"><thead>'
    yield f"<tr><th></th>{''.join(f'<th><span>{text(name)}</span></th>' for name in names)}</tr></thead><tbody>"
    for name in names:
        cells = (_cell(result.cross_table[name].get(other), most) for other in names)
        yield f'<tr><th class="name">{text(name)}</th>{"".join(cells)}</tr>'
    yield "</tbody></table></div>"


def _cell(meeting: Meeting | None, most: float) -> str:
    if meeting is None:
        return "<td></td>"
    amount, (low, high) = meeting.per_hand, meeting.interval or (0, 0)
    colour = f"rgb(var(--{'won' if amount > 0 else 'lost'})/{0.55 * (abs(amount) / most) ** 0.6:.2f})"
    figure = summary.brief(amount) if low <= 0 <= high else f"<b>{summary.brief(amount)}</b>"
    title = f' title="{signed(low)} to {signed(high)}"' if meeting.interval else ""
    return f'<td style="background:{colour}"{title}>{figure}</td>'
