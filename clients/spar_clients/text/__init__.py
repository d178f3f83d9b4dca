"""Every sentence for people, each one whole, so that it can be translated (see `catalogue`)."""
