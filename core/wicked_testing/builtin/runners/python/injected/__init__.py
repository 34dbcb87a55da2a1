"""Code that is copied to a scratch folder, and runs in the project's own Python: 3.8 or later, with nothing of ours.

It is loaded there under another name, so its imports are relative.
"""
