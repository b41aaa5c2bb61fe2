from cutcard_client.sync import connect

with connect("ws://127.0.0.1:8765") as client:
    table = client.create(name="ada")
    print(table.draw(3))
