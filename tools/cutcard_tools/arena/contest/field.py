"""What each entrant would win a hand at a table of opponents drawn at random from the field, and how sure that is.

If every possible table has played, that is the mean over its tables, and only the deals are luck. Otherwise each
result is corrected for the strength of the opponents, and the draw of tables is luck too.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from cutcard_tools.arena.contest.tally import PlayedMatch
from cutcard_tools.arena.match.estimates import Estimate, Sum, pooled

MOST_FITTING_STEPS = 500
FITTED_WITHIN = 1e-9
LEAST_LEFT = 0.1
"""Of an entrant's scatter, after the fit. With less, its results say too little about the luck of the draw."""


class Field:
    """The entrants that have played in `matches`, which are all of one size."""

    def __init__(self, matches: Sequence[PlayedMatch]) -> None:
        by_table = defaultdict[tuple[str, ...], list[PlayedMatch]](list)
        for match in matches:
            by_table[match.names].append(match)
        self._tables, self._samples = list(by_table), [pooled(each) for each in by_table.values()]
        self._places = defaultdict[str, dict[int, int]](dict)
        """For each entrant, its position at each of its tables, by the table's number."""
        for number, table in enumerate(self._tables):
            for position, name in enumerate(table):
                self._places[name][number] = position
        self._weights = self._weigh() if matches else {}
        self._parts = {
            name: {
                number: Sum.of(self._samples[number], {at: self._weights[name][number]}) for number, at in own.items()
            }
            for name, own in self._places.items()
        }
        self._means = {name: sum(part.mean for part in parts.values()) for name, parts in self._parts.items()}
        self._draws = dict.fromkeys(self._places, Sum())
        if matches and len(self._tables) < math.comb(len(self._places), len(self._tables[0])):
            self._allow_for_the_draw()
        self.estimates = {name: self._estimate(name) for name in self._places}

    def _weigh(self) -> dict[str, dict[int, float]]:
        """A table stands for itself and for its share of those not played, which is less if its entrants play often.

        So an entrant that has played all its tables has them count equally.
        """
        count, size = len(self._places), len(self._tables[0])
        usual = math.comb(count, size) / len(self._tables) - 1
        unplayed = {name: math.comb(count - 1, size - 1) / len(own) - 1 for name, own in self._places.items()}
        shares = [1 + (usual and usual * math.prod(unplayed[name] / usual for name in table)) for table in self._tables]
        totals = {name: sum(shares[number] for number in own) for name, own in self._places.items()}
        return {name: {number: shares[number] / totals[name] for number in own} for name, own in self._places.items()}

    def _allow_for_the_draw(self) -> None:
        """Take a result for the entrant's strength less its opponents' mean. What is left over is the draw's luck.

        An entrant's misfit is the variance of that remainder from table to table, without the luck of the deals.
        """
        count, size = len(self._places), len(self._tables[0])
        opposed = not any(sum(samples.sums) for samples in self._samples)  # At blackjack, opponents take nothing.
        squares = {name: sum(weight * weight for weight in own.values()) for name, own in self._weights.items()}
        # The share of each entrant's scatter that is left, as its results have gone into the fit.
        fitted = size / (size - 1) * (count - 1) / count if opposed else 1
        left = {name: 1 - fitted * squares[name] for name in squares}
        known = [name for name in left if left[name] > LEAST_LEFT]
        self._draws = dict.fromkeys(self._places, Sum(spread=math.inf))
        if not known or (opposed and not self._is_connected()):
            return  # The plain means stand, with no intervals.
        strength = self._strengths() if opposed else self._means
        if opposed:
            mean = fmean(strength.values())
            self._means = {name: (strength[name] - mean) * count / (count - 1) for name in strength}

        noise = {name: sum(part.variance for part in parts.values()) for name, parts in self._parts.items()}
        scatter = {name: self._scatter(name, strength, opposed) / left[name] for name in known}
        # A few tables may hide an entrant's misfit. It is at least as if its whole edge had vanished at one of them.
        misfits = {
            name: max((scatter[name] - noise[name]) / squares[name], opposed * self._means[name] ** 2 * squares[name])
            for name in known
        }
        possible = math.comb(count - 1, size - 1)
        for name in known:
            # The opponent that upsets everyone's results may be among those that it has not met.
            misfit = max(misfits[name], self._misfit_of_unmet(name, misfits))
            # The luck falls with the share of its tables that it has played, but while even one is missing, that one
            # may be as odd as all the others together.
            played = 1 / squares[name] / possible
            luck = max(1 - played, played**2) if len(self._places[name]) < possible else 0
            variance = luck * ((noise[name] + misfit * squares[name]) / left[name] - noise[name])
            self._draws[name] = Sum(variance=variance, spread=variance**2 * squares[name] / left[name])

    def _scatter(self, name: str, strength: Mapping[str, float], opposed: bool) -> float:
        """The sum of the squares of an entrant's weighted residuals."""
        total = 0.0
        for number, weight in self._weights[name].items():
            opponents = fmean(strength[each] for each in self._tables[number] if each != name) if opposed else 0
            total += (self._parts[name][number].mean - weight * (strength[name] - opponents)) ** 2
        return total

    def _misfit_of_unmet(self, name: str, misfits: Mapping[str, float]) -> float:
        """The mean misfit of the opponents at the tables that the entrant has not played."""
        met = Counter(each for number in self._places[name] for each in self._tables[number])
        possible = math.comb(len(self._places) - 2, len(self._tables[0]) - 2)
        unmet = {each: possible - met[each] for each in misfits if each != name}
        return sum(misfits[each] * tables for each, tables in unmet.items()) / (sum(unmet.values()) or 1)

    def _strengths(self) -> dict[str, float]:
        """Weighted least squares, by the method of Gauss and Seidel."""
        opponents = {name: defaultdict[str, float](float) for name in self._places}
        for name, weights in self._weights.items():
            for number, weight in weights.items():
                for each in self._tables[number]:
                    opponents[name][each] += (each != name) * weight / (len(self._tables[number]) - 1)
        strength, close = self._means.copy(), FITTED_WITHIN * max(map(abs, self._means.values()))
        for _ in range(MOST_FITTING_STEPS):
            before = strength.copy()
            for name, met in opponents.items():
                strength[name] = self._means[name] + sum(weight * strength[each] for each, weight in met.items())
            if all(abs(strength[name] - before[name]) <= close for name in strength):
                break
        return strength

    def _is_connected(self) -> bool:
        """Whether a chain of tables leads from each entrant to each other, without which two cannot be compared."""
        reached = [self._tables[0][0]]
        for name in reached:  # The list grows as it is read.
            reached += {each for number in self._places[name] for each in self._tables[number]}.difference(reached)
        return len(reached) == len(self._places)

    def _estimate(self, name: str) -> Estimate:
        return Sum.total([*self._parts[name].values(), self._draws[name]])._replace(mean=self._means[name]).estimate()

    def difference(self, one: str, other: str) -> Estimate:
        ours, theirs, draws = self._places[one], self._places[other], (self._draws[one], self._draws[other])
        shared, parts = ours.keys() & theirs.keys(), self._parts[one] | self._parts[other]
        for number in shared:
            weights = {ours[number]: self._weights[one][number], theirs[number]: -self._weights[other][number]}
            parts[number] = Sum.of(self._samples[number], weights)
        # At a table that they share, the one's luck in the draw is in part the other's ill luck.
        opposition = len(shared) / math.sqrt(len(ours) * len(theirs)) / (len(self._tables[0]) - 1)
        both = Sum.total(draws)
        if both.variance:
            scale = 1 + 2 * opposition * math.sqrt(draws[0].variance * draws[1].variance) / both.variance
            both = Sum(variance=both.variance * scale, spread=both.spread * scale * scale)
        return Sum.total([*parts.values(), both])._replace(mean=self._means[one] - self._means[other]).estimate()
