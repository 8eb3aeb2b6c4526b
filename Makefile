GLASS := target/release/glass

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

build:
	cargo build --locked --release
	ci/ensure-driver $(GLASS)
