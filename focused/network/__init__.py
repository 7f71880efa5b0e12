"""Names, connections and transfers: the resolver and the download handlers."""
