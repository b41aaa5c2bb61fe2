from cutcard_client.sync import connect

with connect("ws://127.0.0.1:8765") as client:
    table = client.create(name="ada", seats=4)  # or: client.join(link, name="bo")
    table.deal(5)
    print(table.link, table.hand)  # http://127.0.0.1:8765/t/K7QM2XWD [Q♣, A♦, 7♦, 9♦, 8♦]
