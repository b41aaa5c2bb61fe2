from cutcard.terminal_layout import Board, TerminalLayout


class PotLayout(TerminalLayout):
    def board(self, view, state, public, place, style):
        board = Board("My game", facts=[style.paint(f"pot {public['pot']}", "yellow")])
        board.seats = {seat: [[str(chips)]] for seat, chips in enumerate(state.chips)}
        return board


LAYOUT = PotLayout
