"""The look of the page: the stylesheets, and Gradio's own components in the same colours."""

from pathlib import Path

import gradio as gr

STATIC = Path(__file__).with_name("static")
# Gradio's variables, from the tokens in css/base.css. Those already differ between light and dark.
_TOKENS = {
    "--paper": "body_background_fill background_fill_primary block_background_fill input_background_fill "
    "button_secondary_background_fill",
    "--surface": "background_fill_secondary button_secondary_background_fill_hover",
    "--ink": "body_text_color block_title_text_color button_secondary_text_color button_secondary_text_color_hover",
    "--muted": "body_text_color_subdued input_placeholder_color block_label_text_color block_info_text_color",
    "--line": "border_color_primary",
    "--control-line": "input_border_color button_secondary_border_color",
    "--accent": "color_accent button_primary_background_fill button_primary_background_fill_hover "
    "button_primary_border_color input_border_color_focus link_text_color",
    "--accent-paper": "color_accent_soft",
    "--on-accent": "button_primary_text_color button_primary_text_color_hover",
}


def theme() -> gr.themes.Base:
    look = gr.themes.Base(primary_hue="blue", neutral_hue="gray", font=["system-ui", "Noto Sans", "sans-serif"])
    look.set(input_border_width="1px", button_border_width="1px", button_large_text_size="15px")
    for token, variables in _TOKENS.items():
        for variable in variables.split():
            setattr(look, variable, f"var({token})")
            setattr(look, f"{variable}_dark", f"var({token})")
    return look


def stylesheets() -> str:
    """Links, not Gradio's `css_paths`, which rewrites selectors and drops nested rules."""
    sheets = sorted(STATIC.glob("css/*.css"), key=lambda path: (path.name != "base.css", path.name))
    return "".join(f'<link rel="stylesheet" href="/morphdemo/static/css/{path.name}">' for path in sheets)
