"""One module a language. Each has a `grammar` that meets `chartproof.grammar.language.Grammar`."""
