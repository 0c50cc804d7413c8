"""Making requests: safely, politely, and with every outcome told."""
