"""Tags and filters that every template has, and how forms are drawn."""

from collections.abc import Mapping
from datetime import timedelta
from functools import cache
from importlib.metadata import version
from typing import Any

from django import forms, template
from django.forms.renderers import TemplatesSetting
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()
VERSION = version("visionq-workbench")


class BoundField(forms.BoundField):
    """Gives each widget its Bootstrap class."""

    def build_widget_attrs(self, attrs: dict[str, Any], widget: forms.Widget | None = None) -> dict[str, Any]:
        choice = "form-check-input"
        kinds = {"select": "form-select", "radioselect": choice, "checkbox": choice, "checkboxselectmultiple": choice}
        style = kinds.get(self.widget_type, "form-control") + (" is-invalid" if self.errors else "")
        return {**super().build_widget_attrs(attrs, widget), "class": style}


class FormRenderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"
    bound_field_class = BoundField


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    """`name` is a symbol in static/vendor/icons/icons.svg."""
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("vendor/icons/icons.svg"), name
    )


@register.simple_tag
def product_version() -> str:
    return VERSION


@register.filter
def at(mapping: Mapping[str, Any], key: str) -> Any:
    return mapping.get(key)


@register.filter
def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


@register.filter
def duration(length: timedelta) -> str:
    seconds = length.total_seconds()
    return f"{seconds:.1f} s" if seconds < 60 else f"{seconds // 60:.0f} min {seconds % 60:.0f} s"
