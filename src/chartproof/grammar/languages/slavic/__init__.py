"""What Russian, Polish and Czech share. Each brings its tables and, if there is one, a dictionary.

`readings` says what a word may be, `endings` and `words` find its readings, `people` and `phrases` decide
which words of a name decline, and `grammar` puts the preposition in front.
"""
