"""The dealer: messages in, a commit, messages out. It knows sessions and a store, and nothing of sockets."""
