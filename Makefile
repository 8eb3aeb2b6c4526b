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

test: build
	cargo test --locked --release
	$(GLASS) test

# With an example, cargo picks the same features in the dependencies as for the tests, and so compiles them once.
build:
	cargo build --locked --release --bins --example solve_batch
	ci/ensure-driver $(GLASS)
