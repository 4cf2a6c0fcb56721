"""OpenSpiel's C++ MCTS bot as a Dots-and-Boxes engine that speaks the SAU protocol.

Example: python3 scripts/openspiel_sau.py --ms 100
"""

import argparse
import importlib
import sys

# The bot stops on time; this only has to be out of reach.
MAX_SIMULATIONS = 2**31 - 1
MEMORY_MB = 1000


def edge_names(rows: int, cols: int) -> list[str]:
    """The three letters of each edge, in the order of OpenSpiel's actions."""
    horizontal = [(0, row, col) for row in range(rows + 1) for col in range(cols)]
    vertical = [(1, col, row) for row in range(rows) for col in range(cols + 1)]
    return ["".join(chr(ord("A") + number) for number in edge) for edge in horizontal + vertical]


class Engine:
    """The bot and the game in progress."""

    def __init__(self, args: argparse.Namespace) -> None:
        pyspiel = importlib.import_module("pyspiel")
        size = {"num_rows": args.rows, "num_cols": args.cols}
        self.game = pyspiel.load_game("dots_and_boxes", size)
        self.state = self.game.new_initial_state()
        self.names = edge_names(args.rows, args.cols)
        self.evaluator = pyspiel.RandomRolloutEvaluator(1, args.seed)
        self.bot = pyspiel.MCTSBot(
            self.game,
            self.evaluator,
            uct_c=args.exploration,
            max_simulations=MAX_SIMULATIONS,
            max_memory_mb=MEMORY_MB,
            solve=True,
            seed=args.seed,
            verbose=False,
            max_wall_clock_time=args.ms / 1000,
        )

    def take_turn(self) -> str | None:
        """Draws edges until the turn passes; `None` if the game is over."""
        player, edges = self.state.current_player(), []
        while not self.state.is_terminal() and self.state.current_player() == player:
            action = self.bot.step(self.state)
            self.state.apply_action(action)
            edges.append(self.names[action])
        return f"move {len(edges)} {''.join(edges)}" if edges else None

    def answer(self, words: list[str]) -> str | None:
        """The reply to one command, if it calls for one."""
        match words:
            case ["name?"]:
                return "name OpenSpiel"
            case ["new", colour]:
                self.state = self.game.new_initial_state()
                return self.take_turn() if colour == "black" else None
            case ["move", _, letters]:
                for start in range(0, len(letters), 3):
                    edge = self.names.index(letters[start : start + 3])
                    self.state.apply_action_with_legality_check(edge)
                return self.take_turn()
        return None


def main() -> None:
    """Answers commands until `quit` or the end of the input."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ms", type=float, default=100, help="thinking time for each edge")
    parser.add_argument("--rows", type=int, default=5)
    parser.add_argument("--cols", type=int, default=5)
    parser.add_argument("--exploration", type=float, default=2.0, help="the UCT constant")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if args.ms <= 0:
        parser.error("--ms must be positive")
    engine = Engine(args)
    for line in sys.stdin:
        if line.split() == ["quit"]:
            break
        if reply := engine.answer(line.split()):
            print(reply, flush=True)


if __name__ == "__main__":
    main()
