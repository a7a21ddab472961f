"""Write the sample again: `python -m pipeline.sample`."""

from pipeline.sample import DATA
from pipeline.sample.files import write_sample

if __name__ == "__main__":
    write_sample(DATA)
    print(f"Wrote {DATA}")
