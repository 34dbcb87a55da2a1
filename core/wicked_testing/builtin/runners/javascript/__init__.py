"""What the plugins of JavaScript runners share: scripts that record inside node, and the reader of their records."""
