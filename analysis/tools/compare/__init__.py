"""What differs between two crawls of a site, and why."""
