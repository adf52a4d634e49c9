"""Claims: small typed statements about a chart, which can be found, parsed, verified and said."""
