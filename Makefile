GLASS := target/release/glass
# Mesa's layer for ordering adapters prints errors where there is no desktop session.
export NODEVICE_SELECT := 1

.PHONY: run test build

# Solves an example batch, tests and times that op, and shows the hardware receipt.
run: build
	cargo run --locked --release --example solve_batch
	$(GLASS) test posv --profile quick
	$(GLASS) bench posv/f32 --profile quick
	$(GLASS) receipt show

# This builds the binary too. `build` picks other features in the dependencies, and so would compile them twice.
test:
	cargo test --locked --release --no-run
	ci/ensure-driver $(GLASS)
	cargo test --locked --release
	$(GLASS) test

build:
	cargo build --locked --release
	ci/ensure-driver $(GLASS)
