"""The kinds of graphics object, each with its properties and their defaults.

A default of None means automatic: the value is worked out when it is read or drawn.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from matclust.plot.colormaps import COLORMAPS

NOTHING = np.zeros(0)
BLACK, WHITE, INK = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0), (0.15, 0.15, 0.15)
COLOUR_ORDER = COLORMAPS["lines"](7)
BLUE = tuple(COLOUR_ORDER[0])
SCREEN = np.array([1.0, 1, 1920, 1080])


class Kind(NamedTuple):
    """A kind of object. `name` is its Type."""

    name: str
    class_name: str
    defaults: dict[str, Any]


_COMMON = {
    **dict.fromkeys(("Type", "Parent", "Children")),
    **{"Tag": "", "UserData": np.zeros((0, 0)), "Visible": True, "HandleVisibility": "on"},
}
_FONT = {"FontSize": 10.0, "FontName": "Helvetica", "FontWeight": "normal", "FontAngle": "normal"}
_TEXT = _FONT | {"String": [""], "Color": BLACK, "Interpreter": "tex"}
_STROKE = {"LineStyle": "-", "LineWidth": 0.5}
_MARKER = {
    "Marker": "none",
    "MarkerSize": 6.0,
    "MarkerEdgeColor": "auto",
    "MarkerFaceColor": "none",
}
_PLOT = {"DisplayName": "", "Clipping": True, "XData": NOTHING, "YData": NOTHING, "ZData": NOTHING}
_LINE = _PLOT | _STROKE | _MARKER | {"Color": BLUE}
_FILL = (
    _PLOT | _STROKE | {"FaceColor": BLUE, "EdgeColor": BLACK, "FaceAlpha": 1.0, "EdgeAlpha": 1.0}
)
_MAPPED = {"CData": NOTHING, "CDataMapping": "scaled"}
_TEXT_BOX = (
    _TEXT
    | _STROKE
    | {
        "Position": np.zeros(3),
        "Units": "data",
        "HorizontalAlignment": "left",
        "VerticalAlignment": "middle",
        "Rotation": 0.0,
        "BackgroundColor": "none",
        "EdgeColor": "none",
        "Margin": 3.0,
        "Clipping": False,
    }
)
_RULER = {
    **dict.fromkeys(("Lim", "Tick", "TickLabel", "TickLabelRotation", "Label", "Axis")),
    **{"Scale": "linear", "Dir": "normal", "Color": INK, "LimitMethod": "tickaligned"},
    **{"Grid": False, "MinorGrid": False, "MinorTick": False, "TickLabelFormat": ""},
}
_AXES = _FONT | {
    **{axis + name: value for axis in "XYZ" for name, value in _RULER.items()},
    **dict.fromkeys(("Title", "Subtitle", "Legend", "Position", "OuterPosition", "CLim")),
    **dict.fromkeys(("Colormap", "DataAspectRatio", "PlotBoxAspectRatio", "FontSize")),
    "Units": "normalized",
    "TightInset": None,
    "NextPlot": "replace",
    "Box": False,
    "Color": WHITE,
    "LineWidth": 0.5,
    "View": np.array([0.0, 90]),
    "ColorOrder": COLOUR_ORDER,
    "ColorOrderIndex": 1.0,
    "ColorScale": "linear",
    "TickDir": "in",
    "TickLength": np.array([0.01, 0.025]),
    "TickLabelInterpreter": "tex",
    "XAxisLocation": "bottom",
    "YAxisLocation": "left",
    "GridLineStyle": "-",
    "GridColor": INK,
    "GridAlpha": 0.15,
    "Layer": "bottom",
}
_BARS = {"BaseValue": 0.0, "Horizontal": False, "BarWidth": 0.8, "BarLayout": "grouped"}
_CHART = _AXES | {"ColorData": NOTHING, "GridVisible": True, "FontColor": INK}


def _kind(name: str, class_name: str, defaults: dict[str, Any], **more: Any) -> tuple[str, Kind]:
    return name, Kind(name, f"matlab.{class_name}", _COMMON | defaults | more)


def _chart(name: str, defaults: dict[str, Any], **more: Any) -> tuple[str, Kind]:
    return _kind(name.lower(), f"graphics.chart.primitive.{name}", defaults, **more)


KINDS = dict(
    [
        _kind(
            "root",
            "ui.Root",
            {"CurrentFigure": None, "Units": "pixels"},
            ScreenSize=SCREEN,
            MonitorPositions=SCREEN,
            ScreenPixelsPerInch=96.0,
        ),
        _kind(
            "figure",
            "ui.Figure",
            dict.fromkeys(("Number", "CurrentAxes", "Position", "OuterPosition", "Colormap")),
            Name="",
            NumberTitle=True,
            Color=WHITE,
            Units="pixels",
            NextPlot="add",
        ),
        _kind(
            "tiledlayout",
            "graphics.layout.TiledChartLayout",
            dict.fromkeys(("Title", "Subtitle", "XLabel", "YLabel", "GridSize")),
            TileSpacing="loose",
            Padding="loose",
            TileIndexing="rowmajor",
        ),
        _kind("axes", "graphics.axis.Axes", _AXES),
        _kind(
            "polaraxes",
            "graphics.axis.PolarAxes",
            _AXES
            | dict.fromkeys(
                ("RLim", "RTick", "RTickLabel", "ThetaLim", "ThetaTick", "ThetaTickLabel")
            ),
            ThetaDir="counterclockwise",
            ThetaZeroLocation="right",
        ),
        _kind(
            "heatmap",
            "graphics.chart.HeatmapChart",
            _CHART
            | dict.fromkeys(("XData", "YData", "XDisplayLabels", "YDisplayLabels", "ColorLimits")),
            ColorbarVisible=True,
            CellLabelColor="auto",
            CellLabelFormat="%0.4g",
            MissingDataColor=INK,
        ),
        _kind(
            "confusionchart",
            "graphics.chart.ConfusionMatrixChart",
            _CHART | dict.fromkeys(("ClassLabels", "NormalizedValues")),
            Normalization="absolute",
            RowSummary="off",
            ColumnSummary="off",
            DiagonalColor=BLUE,
            OffDiagonalColor=tuple(COLOUR_ORDER[1]),
        ),
        _kind("clustergram", "graphics.Clustergram", {}),
        _kind(
            "legend",
            "graphics.illustration.Legend",
            _FONT | dict.fromkeys(("String", "Title", "Position", "FontSize", "NumColumns")),
            Interpreter="tex",
            Location="northeast",
            Orientation="vertical",
            Box=True,
            Color=WHITE,
            EdgeColor=INK,
            TextColor=BLACK,
            LineWidth=0.5,
            AutoUpdate=True,
            Units="normalized",
        ),
        _kind(
            "colorbar",
            "graphics.illustration.ColorBar",
            _FONT
            | dict.fromkeys(
                ("Label", "Title", "Ticks", "TickLabels", "Limits", "Position", "FontSize")
            ),
            Location="eastoutside",
            Direction="normal",
            TickLabelInterpreter="tex",
        ),
        _kind("text", "graphics.primitive.Text", _TEXT_BOX),
        _kind(
            "textboxshape",
            "graphics.shape.TextBox",
            _TEXT_BOX,
            Position=np.array([0.3, 0.3, 0.1, 0.1]),
            Units="normalized",
            EdgeColor=BLACK,
            VerticalAlignment="top",
            FitBoxToText=True,
        ),
        _kind(
            "arrowshape",
            "graphics.shape.Arrow",
            _TEXT | _STROKE,
            X=np.array([0.3, 0.4]),
            Y=np.array([0.3, 0.4]),
            TextColor=BLACK,
        ),
        _kind(
            "rectangleshape",
            "graphics.shape.Rectangle",
            _STROKE,
            Position=np.array([0.3, 0.3, 0.1, 0.1]),
            Color=BLACK,
            FaceColor="none",
            FaceAlpha=1.0,
            Curvature=np.zeros(2),
        ),
        _kind("patch", "graphics.primitive.Patch", _FILL | _MAPPED | _MARKER, FaceColor=BLACK),
        _kind(
            "rectangle",
            "graphics.primitive.Rectangle",
            _FILL,
            FaceColor="none",
            Position=np.array([0.0, 0, 1, 1]),
            Curvature=np.zeros(2),
        ),
        _kind("image", "graphics.primitive.Image", _PLOT | _MAPPED, AlphaData=np.ones((1, 1))),
        _chart("Line", _LINE, MarkerIndices=None),
        _chart("Stair", _LINE),
        _chart("Stem", _LINE, Marker="o", BaseValue=0.0),
        _chart(
            "ErrorBar",
            _LINE
            | {f"{axis}{way}Delta": NOTHING for axis in "XY" for way in ("Negative", "Positive")},
            CapSize=6.0,
        ),
        _chart(
            "Scatter",
            _PLOT | _MARKER | _MAPPED,
            Marker="o",
            MarkerEdgeColor="flat",
            SizeData=np.array([36.0]),
            LineWidth=0.5,
            MarkerFaceAlpha=1.0,
            MarkerEdgeAlpha=1.0,
        ),
        _chart(
            "Bar",
            _FILL
            | _BARS
            | _MAPPED
            | dict.fromkeys(("CData", "XEndPoints", "YEndPoints", "XOffset")),
        ),
        _chart("Area", _FILL, BaseValue=0.0),
        _chart(
            "Histogram",
            _FILL
            | dict.fromkeys(
                (
                    "Data",
                    "Values",
                    "BinCounts",
                    "BinEdges",
                    "NumBins",
                    "BinWidth",
                    "BinLimits",
                    "BinMethod",
                    "Categories",
                )
            ),
            FaceAlpha=0.6,
            Normalization="count",
            DisplayStyle="bar",
            Orientation="vertical",
            BarWidth=1.0,
        ),
        _chart("Surface", _FILL | _MAPPED | _MARKER, FaceColor="flat"),
        _chart(
            "Contour",
            _PLOT | _STROKE | dict.fromkeys(("LevelList", "LevelStep")),
            LineColor="flat",
            Fill=False,
            ShowText=False,
            FaceAlpha=1.0,
        ),
        _chart(
            "Quiver",
            _LINE | dict.fromkeys(("UData", "VData", "WData"), NOTHING),
            AutoScale=True,
            AutoScaleFactor=0.9,
            ShowArrowHead=True,
        ),
        _chart(
            "ConstantLine",
            _TEXT | _STROKE,
            DisplayName="",
            Color=INK,
            Value=0.0,
            InterceptAxis="x",
            Label=[""],
            Alpha=0.7,
            LabelHorizontalAlignment="right",
            LabelVerticalAlignment="top",
            LabelOrientation="aligned",
        ),
    ]
)

# Other names that MATLAB takes for a property.
ALIASES = {
    "axes": {"InnerPosition": "Position"},
    "figure": {"InnerPosition": "Position"},
    "contour": {"Color": "LineColor", "EdgeColor": "LineColor"},
    "colorbar": {
        **{
            axis + old: new
            for axis in "XY"
            for old, new in (("Tick", "Ticks"), ("TickLabel", "TickLabels"), ("Lim", "Limits"))
        },
        **{"XLabel": "Label", "YLabel": "Label"},
    },
    "line": {"ThetaData": "XData", "RData": "YData"},
    "errorbar": {"LData": "YNegativeDelta", "UData": "YPositiveDelta"},
}

# MATLAB's properties that change only a figure's finish or its window. Setting one gives a notice.
_COSMETIC = """
    ActivePositionProperty ALim AlignVertexCenters AlphaDataMapping Alphamap AmbientLightColor
    AmbientStrength AxisLocation BackFaceLighting Box BoxStyle CameraPosition CameraTarget
    CameraUpVector CameraViewAngle Clipping ClippingStyle Color DiffuseStrength DockControls
    DoubleBuffer EdgeLighting EraseMode Exponent FaceAlpha FaceLighting FontSmoothing FontUnits
    GraphicsSmoothing GridLineWidth HeadLength HeadStyle HeadWidth HitTest IconColumnWidth
    IntegerHandle Interpolation Interpreter InvertHardcopy ItemTokenSize Jitter JitterAmount
    LabelFontSizeMultiplier LabelSpacing LineJoin LineStyleOrder LineWidth LooseInset MaxHeadSize
    MenuBar MeshStyle MinorGridAlpha MinorGridColor MinorGridLineStyle MinorTickValues
    PaperOrientation PaperPosition PaperPositionMode PaperSize PaperType PaperUnits PickableParts
    Pointer PositionConstraint Projection RAxisLocation Renderer Resize Selected
    SelectionHighlight ShowBaseLine SortMethod SpecularColorReflectance SpecularExponent
    SpecularStrength TextList TextStep Theme TickDirection TickLength TitleFontSizeMultiplier
    TitleFontWeight TitleHorizontalAlignment ToolBar Units WindowState WindowStyle XJitter
    XJitterWidth YJitter
"""
COSMETIC = frozenset(_COSMETIC.split())
