"""Papers, claims and verdicts, and all that reaches and reports them. It knows no subject."""
