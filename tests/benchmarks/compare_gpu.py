"""Runs the GPU benchmark beside eager PyTorch, torch.compile and jitted JAX, on the same data.

Usage, from the folder that holds tests/: python -m tests.benchmarks.compare_gpu BINARY
It prints Markdown tables, and exits with 1 if anyone is missing, fails or disagrees on any row.
"""

import argparse
import contextlib
import os
import tempfile
from pathlib import Path

from tests.benchmarks.card import tables
from tests.benchmarks.card.outcome import Failure, check_record
from tests.benchmarks.card.peer_process import PEERS, PeerProcess
from tests.benchmarks.card.tables import Outcomes
from tests.benchmarks.card.weft_binary import WeftBinary
from tests.benchmarks.peer import SECONDS_PER_REPEAT
from tests.benchmarks.programs.record import results_of

SECONDS_PER_REPEAT_IN_A_CHECK = 0.001


def measure(
    name: str,
    modes: list[str],
    weft: WeftBinary,
    peers: list[PeerProcess],
    options: argparse.Namespace,
) -> Outcomes:
    """All are checked against the first of weft's modes that runs, whose inputs the peers take."""
    seconds = SECONDS_PER_REPEAT_IN_A_CHECK if options.check else SECONDS_PER_REPEAT
    outcomes: Outcomes = {}
    reference: Path | None = None
    with tempfile.TemporaryDirectory() as folder:
        for mode in modes:
            record = Path(folder, mode, f"{name}.npz")
            try:
                outcomes[mode] = weft.measure(f"{mode}/{name}", Path(folder), seconds)
                if reference:
                    check_record(results_of(record), reference)
                else:
                    reference = record
            except Failure as failure:
                outcomes[mode] = failure
        if not reference:
            return outcomes
        for peer in peers:
            try:
                outcomes[peer.name] = peer.measure(reference, seconds, options.timeout)
            except Failure as failure:
                outcomes[peer.name] = failure
    return outcomes


def compare(work: dict[str, list[str]], weft: WeftBinary, options: argparse.Namespace) -> bool:
    """Whether everyone ran everything, and agreed."""
    if options.check:
        print("This is a check, with the peers on the CPU. Its times mean nothing.\n")
    table = {}
    with contextlib.ExitStack() as stack:
        # With no kernels from earlier runs, the first call compiles.
        kernels = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        os.environ.setdefault("TORCHINDUCTOR_CACHE_DIR", kernels)
        peers = [
            stack.enter_context(
                contextlib.closing(PeerProcess(name, "cpu" if options.check else "cuda"))
            )
            for name in options.peers
        ]
        tables.print_heading(options.peers)
        for name, modes in work.items():
            table[name] = measure(name, modes, weft, peers, options)
            tables.print_outcomes(name, table[name], options.peers)
    setting = {"weft": weft.description} | {peer.name: peer.description for peer in peers}
    print("\n" + "; ".join(f"{who} {text or 'did not run'}" for who, text in setting.items()) + ".")
    tables.print_summary(table)
    return all(map(tables.is_complete, table.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a build of //tests/benchmarks:gpu")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="rows, programs or kinds")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument("--small", action="store_true", help="small inputs")
    parser.add_argument(
        "--check", action="store_true", help="small inputs, brief repeats, and peers on the CPU"
    )
    parser.add_argument(
        "--timeout", type=float, default=120, help="the seconds that anyone may spend on one row"
    )
    options = parser.parse_args()
    variant = "small" if options.small or options.check else "card"
    weft = WeftBinary(options.binary, variant, options.timeout)
    try:
        work = weft.modes()
    except Failure as failure:
        raise SystemExit(f"{options.binary} does not run: {failure.reason}") from None
    names = {part for name in work for part in name.split("/")}
    wanted = set(options.only or names)
    if unknown := wanted - names:
        parser.error(f"no {', '.join(sorted(unknown))} among {', '.join(sorted(names))}")
    chosen = {name: modes for name, modes in work.items() if wanted & set(name.split("/"))}
    raise SystemExit(0 if compare(chosen, weft, options) else 1)


if __name__ == "__main__":
    main()
