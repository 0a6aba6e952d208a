//! Which component a script is. A project rarely holds the packages that would tell.

use crate::container::scene::Reference;

/// Each class with the ways in which files name it: by the start of its script's guid, in hex, or by
/// the id that it has in an assembly.
const SCRIPTS: &str = "AspectRatioFitter 86710e43 -1254083943, Button 4e29b1a8 1392445389, \
    CanvasScaler 0cd44c10 1980459831, ContentSizeFitter 3245ec92 1741964061, \
    Dropdown 0d0b652f 853051423, EventTrigger d0b148fe -1862395651, \
    GraphicRaycaster dc42784c 1301386320, GridLayoutGroup 8a869552 -2095666955, \
    HorizontalLayoutGroup 30649d3a -405508275, Image fe87c0e1 -765806418, \
    InputField d199490a 575553740, LayoutElement 306cc8c2 1679637790, Mask 31a19414 -1200242548, \
    Outline e19747de -900027084, RawImage 1344c3c8 -98529514, RectMask2D 3312d773 -146154839, \
    Scrollbar 2a4db7a1 -2061169968, ScrollRect 1aa08ab6 1367256648, Shadow cfabb044 1573420865, \
    Slider 67db9e8f -113659843, Text 5f7201a1 708705254, Toggle 9085046f 2109663825, \
    ToggleGroup 2fafe2cf -1184210157, VerticalLayoutGroup 59f81469 1297475563, \
    TextMeshPro 9541d86e, TextMeshProUGUI f4688fdb, TMP_Dropdown 7b743370, TMP_InputField 2da0c512, \
    PostProcessVolume 8b9a305e, UdonBehaviour 45115577, VRCAvatarPedestal 1619588052, \
    VRCAVProVideoPlayer -1743794047, VRCEnablePersistence -1864912870, VRCMidiPlayer -1041610612, \
    VRCMirrorReflection -160369383, VRCObjectPool 454367647, VRCObjectSync -1783056023, \
    VRCPickup 1804438810, VRCPlayerObject 1658641376, VRCPortalMarker 1282488974, \
    VRCSceneDescriptor -17141911, VRCSpatialAudioSource -617992517, VRCStation 1073094524, \
    VRCUiShape -1533785930, VRCUnityVideoPlayer -560078975, VRCUrlInputField -547739040";

/// The id of the one class in a `.cs` file.
const ONLY_CLASS: i64 = 11_500_000;

pub fn class_of(script: Reference) -> Option<&'static str> {
    let Reference::Asset { guid, id } = script else { return None };
    let key = if id == ONLY_CLASS { format!("{:08x}", guid >> 96) } else { id.to_string() };
    SCRIPTS.split(", ").find(|row| row.split(' ').any(|it| it == key))?.split(' ').next()
}

pub fn known_classes() -> impl Iterator<Item = &'static str> {
    SCRIPTS.split(", ").filter_map(|row| row.split(' ').next())
}
