"""The database. Private memory is reached through `customer.CustomerStore`, one customer at a time."""
