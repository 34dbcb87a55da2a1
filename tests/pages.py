"""What the browser tests share."""


def written(project, *flags):
    project.json("report", "-o", "../report.html", *flags, exit_code=0)
    return project.root.parent / "report.html"


def card(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title, exact=True))
