s  where s in [()[\]], |s| <= 10^6, balanced s
