"""Every metric, defined once. Tables, tooltips and the command line iterate `catalogue.METRICS`."""
