from benchmarks.albums import argument_parser, print_table
from benchmarks.speed.exporting import exporting
from benchmarks.speed.opening import reopening
from benchmarks.speed.rounds import rounds
from benchmarks.speed.scanning import cold_scans, feature_vector, other_formats

PARTS = {
    part.__name__: part
    for part in (cold_scans, other_formats, feature_vector, rounds, exporting, reopening)
}

parser = argument_parser("Each step beside its best alternative.")
parser.add_argument("--only", choices=PARTS, nargs="+", default=list(PARTS))
options = parser.parse_args()
rows = (comparison.row() for name in options.only for comparison in PARTS[name](options.data))
print_table(["Work", "Beside", "Tagripple", "The other", "Tagripple takes"], rows)
