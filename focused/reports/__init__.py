"""What a job says to people: the summary, explanations and reports."""
