"""`crawlgraph explore`: a web app on loopback, rendered on the server from stored results."""
