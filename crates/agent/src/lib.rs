//! The planner, which picks tools and joins them.
