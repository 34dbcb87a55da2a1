"""The commands, in the groups and order of `help`. Each is a module of cli/commands."""

GROUPS = {
    "Prove a change": {
        "prove": "run what is not proven on this code, and give the gate's answer",
        "gate": "is everything proven on the code as it is now?",
        "waive": "declare that a change of behaviour is meant",
        "report": "write HTML, JUnit, CTRF or Markdown",
    },
    "Run and check": {
        "run": "run scenarios and seal the evidence",
        "accept": "run scenarios, with an isolated reviewer for what code cannot judge",
        "capture": "run any command as a one-step scenario",
        "lint": "find mistakes in scenarios, running nothing",
        "measure": "read testing tools' reports",
        "assess": "a specialist's analysis and gates, recorded as a run",
    },
    "Look at the history": {
        "insight": "ask about the history",
        "show": "one run's steps, checks and evidence",
        "verify": "check that evidence is as it was sealed",
        "tasks": "list, add or update tasks",
        "strategy": "save or show the test strategy",
    },
    "Look after the project": {
        "setup": "make this folder a project",
        "merge": "take in other machines' stores",
        "prune": "delete old evidence and keep its history",
        "reindex": "rebuild the index from the JSON records",
        "stats": "count the records, and compare the index with them",
    },
    "AI CLIs and their skills": {
        "install": "put the skills into AI CLIs",
        "update": "refresh the installed skills",
        "uninstall": "take the skills out again",
        "status": "what is installed where",
        "doctor": "find what is wrong, with the fix",
        "list-specialists": "the skills, and what each computes",
        "contract": "the specialists' dispatch names",
        "new-specialist": "start a specialist package of your own",
    },
    "This program": {
        "help": "list the commands, or explain one",
        "completion": "print the script that completes commands in your shell",
        "version": "print the version",
        "check": "is this version in a range?",
    },
}
COMMANDS = {name: summary for commands in GROUPS.values() for name, summary in commands.items()}
TOPICS = ("rules", "scenarios")  # pages of `help` that every skill shares
