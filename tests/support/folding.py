"""A fold written from protocol.md's words alone, on plain maps. It shares no code with `cutcard.view`."""

ENDS_FRESH = {"shuffled", "dealt", "moved", "stacked"}
ENDS_UNDO = ENDS_FRESH | {"gathered", "undone", "undo_declined"}


def fold_plainly(view, event):
    piles, kind = view["piles"], event["type"]
    for step in event.get("steps", []):
        default = range(len(step["cards"]))
        take, put = step.get("take", default), dict(zip(step.get("put", default), step["cards"], strict=True))
        assert len(set(take)) == len(put) == len(default) and max(take) < len(piles[step["from"]]), event
        piles[step["from"]] = [card for position, card in enumerate(piles[step["from"]]) if position not in take]
        rest = piles.get(step["to"], [])
        piles[step["to"]] = [put[at] if at in put else rest.pop(0) for at in range(len(rest) + len(put))]
    for name in event.get("removed", []):
        del piles[name]
    view["shown"] = {hand: count for hand, count in (view["shown"] | event.get("shown", {})).items() if count}

    people = {person["place"]: person for person in view["people"]}
    if kind == "joined":
        person = {"place": event["place"], "name": event["name"], "present": True, "bot": event.get("bot", False)}
        people[event["place"]] = person
        if event.get("asking"):
            view["asking"] = [*view["asking"], event["place"]]
    elif kind == "left":
        del people[event["place"]]
    elif kind == "reseated":
        moved = dict(enumerate(event["seats"]))
        people = {moved.get(place, place): each | {"place": moved.get(place, place)} for place, each in people.items()}
        view["host"], view["sheet"] = moved.get(view["host"], view["host"]), []
    elif kind == "renamed":
        people[event["place"]]["name"] = event["name"]
    elif kind == "scored":
        view["sheet"] = [*view["sheet"], event["line"]][-200:] if "line" in event else []
    elif kind == "options_changed":
        view["options"] = event["options"]
    elif kind == "restored":
        view["root"], view["undo_waiting"], view["call"] = event.get("root"), [], None
    elif kind == "access_changed":
        view["access"] = event["access"]
    elif kind == "unlisted":
        view["listed"] = False
    elif kind in ("went_away", "returned"):
        people[event["place"]]["present"] = kind == "returned"
    elif kind == "host_changed":
        view["host"] = event["host"]
    elif kind == "button_moved":
        view["button"] = event["button"]
    elif kind == "shuffled":
        view["root"], view["call"] = event.get("next_root"), None
    elif kind == "cuts_called":
        view["call"] = event["call"]
    elif kind == "gathered":
        view["round"], view["fresh"] = event["round"], True
    elif kind == "noted":
        notes = view["notes"] | {event["key"]: event["value"]}
        view["notes"] = {key: value for key, value in notes.items() if value is not None}
    elif kind == "state_changed":
        view["state"] = event["state"]
    elif kind == "undo_asked":
        view["undo_waiting"] = event["waiting"]
    view["people"] = [people[place] for place in sorted(people)]
    if kind in ("left", "admitted"):
        view["asking"] = [place for place in view["asking"] if place != event["place"]]
    if kind in ENDS_FRESH:
        view["fresh"] = False
    if kind in ENDS_UNDO or (kind in ("joined", "left") and event["place"] < 99):
        view["undo_waiting"] = []
