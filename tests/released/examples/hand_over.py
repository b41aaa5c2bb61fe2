from collections import Counter

folds = Counter()


def hand_over(result):
    for action in result.actions:
        if action.action == "fold":
            folds[result.names[action.seat]] += 1
    for seat, cards in result.shown.items():
        print(result.names[seat], "showed", cards, "and won", result.winnings[seat])
