"""All that a client must do: connect, send commands, fold events and resume.

Read `table_session`, then `channel`, then `call_queue`. They import nothing from the rest of the client but `errors`.
"""
