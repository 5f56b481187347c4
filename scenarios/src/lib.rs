//! The built-in scenarios of Fracas.
