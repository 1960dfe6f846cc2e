"""Where on the map an algorithm does well."""
