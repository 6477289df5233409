"""What the formats for glossed text share: records, tiers and their roles, and aligned lines."""
