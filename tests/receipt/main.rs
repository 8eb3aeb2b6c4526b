//! `glass receipt`, run as users run it.
#![cfg(unix)]

mod coverage;
mod format;
mod freshness;
mod junit;
mod keys;
mod nvml;
mod output;
mod own_suite;
mod policy;
mod project;
mod scope;
mod signing;
mod trust;
mod waiver;
