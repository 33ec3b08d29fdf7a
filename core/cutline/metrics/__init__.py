"""Every metric, defined once. Tables, tooltips, the guide and the command line iterate these catalogues."""
