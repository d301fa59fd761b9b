"""Walk mode: a figure follows the outline, with charts of what each probe found and cost."""
