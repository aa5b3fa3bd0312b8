"""Score the `naze` command on labelled cases, beside a plain baseline. docs/evaluation.md defines the figures."""
